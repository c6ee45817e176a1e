// One triangle that covers the screen, behind everything else.

out vec3 ray;

void main() {
    vec2 corner = vec2(gl_VertexID >> 1, gl_VertexID & 1) * 4.0 - 1.0;
    ray = eye_forward.xyz + eye_right.xyz * (eye_right.w * corner.x) + eye_up.xyz * (eye_up.w * corner.y);
    gl_Position = vec4(corner, 1.0, 1.0);
}
