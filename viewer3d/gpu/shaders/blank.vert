// Covers the viewport at the furthest depth.
#include quad

void main() {
    gl_Position = vec4(2 * quad_corner() - 1, 1.0, 1.0);
}
