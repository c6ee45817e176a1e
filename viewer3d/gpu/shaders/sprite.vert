// A lamp's glow or a puff of smoke: a hexagon that faces the eye, which has fewer pixels than a square.

in vec3 in_centre;
in float in_radius_m;
in vec4 in_colour;
in float in_pattern;  // 0 for a glow.

out vec2 corner;
flat out vec4 lit;    // a: its strength.
flat out vec4 unlit;  // A puff's shaded side. a: for a glow, the share of its radius that is lens.
flat out vec4 puff;   // xy: which picture. zw: the way to the light across it. x is negative for a glow.

const float LEAST_GLOW = 0.012;  // Of half the picture's height.
const float TURN = 6.2831853;

void main() {
    float bearing = -TURN * float(gl_VertexID) / 6.0;
    corner = vec2(cos(bearing), sin(bearing)) * 1.06;
    float distance_m = max(length(in_centre), 0.01);
    vec3 right = eye_right.xyz;
    vec3 up = eye_up.xyz;
    float radius_m = in_radius_m;
    float proud_m;
    if (in_pattern == 0.0) {
        float least_m = LEAST_GLOW * eye_up.w * distance_m * (0.4 + 0.6 * in_colour.a);
        float lens_m = max(0.6 * min(in_radius_m, 0.1 + 0.5 * in_radius_m), least_m * mix(0.28, 0.62, darkness));
        radius_m = lens_m * mix(2.2, 4.0 + 6.0 * in_colour.a, darkness);
        float carries = mix(1.0 / (1.0 + distance_m / 900.0), 1.0, darkness);
        lit = vec4(in_colour.rgb, min(1.25 * sqrt(in_colour.a), 1.0) * carries * pow(haze_at(in_centre).a, 0.4));
        unlit = vec4(mix(0.25, 0.75, darkness) * in_colour.a, 0.0, 0.0, lens_m / radius_m);
        puff = vec4(-1.0);
        proud_m = 0.15 + min(radius_m, 1.5) + 0.002 * distance_m;  // Or the body that carries it would cut its halo.
    } else {
        float turn = in_pattern * 37.0 * (mod(floor(in_pattern), 2.0) - 0.5);
        right = eye_right.xyz * cos(turn) + eye_up.xyz * sin(turn);
        up = eye_up.xyz * cos(turn) - eye_right.xyz * sin(turn);
        vec3 tint = in_colour.rgb * mix(vec3(0.97, 1.0, 1.06), vec3(1.0), in_colour.r) * (1.0 - 0.3 * darkness);
        vec3 shade = daylight(-to_light.xyz) * 0.6 + even_light() * 0.35 + 0.5 * beam_light(in_centre);
        lit = vec4(shown(tint, shade + 0.8 * key_light.rgb, in_centre), in_colour.a);
        unlit = vec4(shown(tint, shade, in_centre), 0.0);
        vec3 to_bright = to_light.xyz + vec3(0.0, 0.4, 0.0);
        puff = vec4(mod(floor(in_pattern / vec2(2.0, 4.0)), 2.0), dot(to_bright, right), dot(to_bright, up));
        proud_m = 0.5 * radius_m;
    }
    float nearer = max(1.0 - proud_m / distance_m, 0.5);
    gl_Position = view_projection * vec4((in_centre + (right * corner.x + up * corner.y) * radius_m) * nearer, 1.0);
}
