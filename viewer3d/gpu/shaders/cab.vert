#version 330 core
// One quad of a cab for each instance, as `QUAD` in `cab_frame.py` lays it out.

layout(std140) uniform Cab {
    vec4 window;
    vec4 light;
    vec4 texel;  // xy: its size in the atlas.
};

in vec4 in_top;
in vec4 in_bottom;
in vec4 in_cell;
in vec4 in_tint;
in float in_glow;

out vec2 uv;
flat out vec4 tint;

void main() {
    bool is_right = (gl_VertexID & 1) != 0, is_low = gl_VertexID > 1;
    vec4 edge = is_low ? in_bottom : in_top;
    vec2 shares = ((is_right ? edge.zw : edge.xy) - window.xy) / (window.zw - window.xy);
    uv = vec2(is_right ? in_cell.z : in_cell.x, is_low ? in_cell.w : in_cell.y) * texel.xy;
    tint = vec4(in_tint.rgb * mix(light.rgb, vec3(1.0), in_glow), in_tint.a);
    gl_Position = vec4(2.0 * shares.x - 1.0, 1.0 - 2.0 * shares.y, 0.0, 1.0);
}
