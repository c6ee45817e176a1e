#version 330 core
// Only its depth matters. Its colour may show through the rim of a window, where the panel is dark too.

out vec4 colour;

void main() {
    colour = vec4(0.0, 0.0, 0.0, 1.0);
}
