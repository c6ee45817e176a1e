// Places a model in a shadow map.
#include materials
#include placing

out vec2 uv;

void main() {
    uv = in_uv;
    gl_Position = view_projection * vec4(placed().position, 1.0);
}
