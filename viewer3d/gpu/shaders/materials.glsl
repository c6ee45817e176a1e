// How each kind of material takes light, snow and rain, whether that is worked out at vertices or at pixels.

layout(std140) uniform Painted {
    int variant;  // A `Variant`.
};
uniform sampler2D ground_map;  // See `tunnels.py`.

const int SNOW_TEXTURE = 1, NIGHT_TEXTURE = 2;
const int NORMAL = 0, FULL_BRIGHT = 1, VEGETATION = 2, HALF_BRIGHT = 3, DARK_SHADE = 4, SHINY = 5, GLOSSY = 6;
const int NIGHT_ONLY = 128;   // These are `Lighting`s.
const vec3 SNOW = vec3(0.82, 0.85, 0.92);
const float GROUND_REPEAT_M = 4096.0, TUNNEL_GLIMMER = 0.04;

bool glows(int kind) {
    return kind == FULL_BRIGHT || variant == NIGHT_TEXTURE;
}

// `sunlit` is the share of the key light that gets there.
vec3 light_on(int kind, vec3 normal, vec3 to_eye, float sunlit) {
    if (kind < VEGETATION || kind > DARK_SHADE) {
        // Grass and ballast are rough, and catch more of a low sun than a flat sheet would.
        float squarely = max(dot(normal, to_light.xyz), 0.0);
        return ambient(normal) + key_light.rgb * (sunlit * (0.8 * squarely + min(2.0 * squarely, 0.16)));
    }
    // A crown shows its lit side to an eye that has the sun behind it.
    float facing = kind == VEGETATION ? dot(to_eye, to_light.xyz) : 0.0;
    vec3 even = 0.9 * from_above.rgb + key_light.rgb * (sunlit * (0.33 + 0.25 * to_light.y + 0.2 * facing));
    return kind == VEGETATION ? even : kind == DARK_SHADE ? 0.3 * even : max(0.6 * even, 0.4);
}

// The key light's highlight.
vec3 highlight(int kind, vec3 normal, vec3 to_eye) {
    float aligned = max(dot(normal, normalize(to_eye + to_light.xyz + 1e-6)), 1e-4);
    float strength = kind == GLOSSY ? 3.0 * pow(aligned, 750.0) : 0.09 * pow(aligned, 25.0);
    return key_light.rgb * (kind < SHINY ? 0.0 : strength * clamp(4.0 * dot(normal, to_light.xyz), 0.0, 1.0));
}

// The share of a surface that snow covers. Rails and paintwork shed it.
float snow_on(int kind, vec3 normal) {
#if defined(ADD) || (defined(PER_VERTEX) && !defined(SPOTLIT))
    float most = 0.0;
#elif defined(TERRAIN) || defined(DECAL)
    float most = 0.93;
#else
    float most = kind == NORMAL ? 0.6 : 0.0;
#endif
    return most == 0.0 || variant == SNOW_TEXTURE ? 0.0 : lying_snow * most * smoothstep(0.55, 0.85, normal.y);
}

// How far leaves that have no winter texture are greyed and dusted with white.
float frost_on(int kind) {
    return kind == VEGETATION && variant != SNOW_TEXTURE ? 0.85 * lying_snow : 0.0;
}

// Of a screen colour. Its brighter texels are the sprays that face the sky.
vec3 frosted(vec3 texel) {
    return vec3(0.95, 1.0, 1.0) * min(texel.g * (0.25 + 2.4 * texel.g), 0.8);
}

// What rain leaves of a surface's brightness.
float dryness(vec3 normal) {
    return 1.0 - wet * (0.22 + 0.2 * max(normal.y, 0.0));
}

// 1 in the open and 0 in a tunnel. Beyond the map, things are taken to be as the eye is.
float open_air(vec3 position) {
    vec2 place = ground_place.xy + position.xz * ground_place.w;
    float under = smoothstep(0.5, 3.0, textureLod(ground_map, place, 0.0).r - ground_place.z - position.y);
    vec2 from_middle = abs(place - 0.5);
    return 1.0 - tunnels * mix(under, underground, smoothstep(0.42, 0.49, max(from_middle.x, from_middle.y)));
}

// By moonlight the eye sees little colour.
vec3 moonlit(vec3 colour) {
    return mix(colour, vec3(dot(colour, vec3(0.35, 0.55, 0.15))), 0.6 * darkness * darkness * (1.0 - indoors));
}

// Headlights are lost in daylight.
vec3 spotlight(vec3 position, float open) {
    return beam_light(position) * max(darkness, 1.0 - open);
}
