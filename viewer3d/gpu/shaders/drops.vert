// Raindrops and snowflakes: each a streak along its motion past the eye. See `precipitation.py`.
#include quad

uniform sampler2DShadow roof_map;  // See `roofs.py`.

out vec2 corner;
flat out vec4 tint;

const float BOX_M = 32.0;

vec4 chance(int number) {
    uvec4 bits = uint(number + 1) * uvec4(2654435769u, 2246822519u, 3266489917u, 668265263u);
    bits = (bits ^ (bits >> 15u)) * 2246822519u;
    bits = (bits ^ (bits >> 13u)) * 3266489917u;
    return vec4(bits >> 8u) / 16777216.0;
}

// 0 under a roof. The map is three times as deep as it is wide, like any cascade.
float unsheltered(vec3 position) {
    return textureLod(roof_map, (position - roof_place.xyz).xzy / (vec3(2.0, 2.0, -6.0) * roof_place.w) + 0.5, 0.0);
}

void main() {
    int number = gl_VertexID / 6;
    vec4 random = chance(number);
    int is_snow = int(random.w < snow_share);
    // Every other one repeats twice as often, which puts more of them near the eye, where they count.
    float box_m = (number & 1) == 0 ? BOX_M : 0.5 * BOX_M;
    vec3 centre = (fract(random.xyz + drops_moved[is_snow].xyz / box_m) - 0.5) * box_m;
    centre.xz += float(is_snow) * 0.22 * sin(6.2831853 * (ripple * vec2(230.0, 310.0) + random.zx * 9.0));
    float distance_m = max(length(centre), 0.01);

    vec3 trail = drops_velocity[is_snow].xyz * (is_snow == 1 ? 0.006 : 0.022);
    trail -= centre * dot(trail, centre) / (distance_m * distance_m);
    vec3 along = normalize(trail + 1e-5), across = cross(along, centre) / distance_m;
    float true_m = is_snow == 1 ? 0.008 + 0.012 * fract(random.w * 37.0) : 0.004;
    float radius_m = max(true_m, 1.7 * distance_m * eye_up.w / height_px);
    corner = vec2(2 * quad_corner() - 1);

    float strength = (is_snow == 1 ? 1.0 : 0.33) * true_m / radius_m * unsheltered(centre);
    strength *= smoothstep(dry_m, dry_m + 1.5, distance_m) * (1.0 - smoothstep(0.38, 0.5, distance_m / box_m));
    tint = vec4(tone(even_light() * (is_snow == 1 ? 2.0 : 1.1) + beam_light(centre) * darkness), strength);
    vec3 offset = across * (corner.x * radius_m) + (trail + along * radius_m) * corner.y;
    gl_Position = view_projection * vec4(centre + offset * step(0.001, strength), 1.0);
}
