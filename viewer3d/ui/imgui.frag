#version 330 core

uniform sampler2D picture;

in vec2 v_uv;
in vec4 v_colour;

out vec4 fragment;

void main() {
    fragment = v_colour * texture(picture, v_uv);
}
