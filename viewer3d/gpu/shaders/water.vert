// Places the surface of a lake or river.
#include materials
#include placing

out vec2 uv;
out vec3 position;

void main() {
    uv = in_uv;
    position = placed().position;
    gl_Position = view_projection * vec4(position, 1.0);
}
