#version 330 core

layout(std140) uniform Display {
    vec2 display_size;
};

in vec2 position;
in vec2 uv;
in vec4 colour;

out vec2 v_uv;
out vec4 v_colour;

void main() {
    v_uv = uv;
    v_colour = colour;
    gl_Position = vec4(position / display_size * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0);
}
