// A signal's lamp: its lens, which faces one way, and a glow that faces the eye and never shrinks below a few pixels.
// The instance's columns are the colour, (radius, 0, 0), the way the lamp shines, and its position.

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec2 in_uv;
layout(location = 2) in vec4 in_normal;  // w: 0 for a textured lens, 1 for a plain one, 2 for the glow.
layout(location = 3) in vec4 in_row_x;
layout(location = 4) in vec4 in_row_y;
layout(location = 5) in vec4 in_row_z;

out vec2 uv;
out vec2 corner;
flat out vec4 tint;  // a: its strength.
flat out float kind;

const float LEAST_GLOW = 0.012;  // Of half the picture's height.
const float PROUD_M = 0.25;      // It is drawn this much nearer, so that its own glass and board do not hide it.

void main() {
    vec3 centre = vec3(in_row_x.w, in_row_y.w, in_row_z.w);
    vec3 shines = vec3(in_row_x.z, in_row_y.z, in_row_z.z);
    vec3 hue = vec3(in_row_x.x, in_row_y.x, in_row_z.x);
    float radius_m = in_row_x.y;
    float distance_m = max(length(centre), 0.01);
    float ahead = -dot(shines, centre) / distance_m;
    float pixels_m = LEAST_GLOW * eye_up.w * distance_m;
    uv = in_uv;
    corner = in_position.xy;
    kind = in_normal.w;

    vec3 right = normalize(cross(shines, vec3(0.0, 1.0, 0.0)) + 1e-6);
    vec3 offset = (right * corner.x + cross(right, shines) * corner.y) * radius_m;
    float strength = step(0.0, ahead);
    if (kind > 1.5) {
        float night = max(darkness, underground);
        float glow_m = max(radius_m * mix(1.9, 3.5, night), pixels_m * mix(1.0, 1.7, night));
        offset = (eye_right.xyz * corner.x + eye_up.xyz * corner.y) * glow_m;
        // Near to, the lens carries the light and the glow is a faint halo.
        strength = smoothstep(0.2, 0.85, ahead)
            * mix(mix(0.3, 0.6, night), 1.0, smoothstep(0.5, 3.0, pixels_m / radius_m));
    }
    // A lamp is seen through haze that hides the mast.
    tint = vec4(hue / max(max(hue.r, hue.g), max(hue.b, 0.5)), strength * pow(haze_at(centre).a, 0.4));
    float nearer = max(1.0 - (PROUD_M + 0.002 * distance_m) / distance_m, 0.5);
    gl_Position = view_projection * vec4((centre + offset) * nearer, 1.0);
}
