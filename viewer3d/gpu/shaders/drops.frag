// A raindrop or a snowflake, soft at its edges.

in vec2 corner;
flat in vec4 tint;
out vec4 colour;

void main() {
    colour = vec4(tint.rgb, tint.a * clamp(1.3 - 1.3 * dot(corner, corner), 0.0, 1.0));
}
