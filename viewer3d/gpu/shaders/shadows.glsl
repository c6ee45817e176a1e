// How much of the key light reaches a place. The cascades are the quarters of one map: see `cascades.py`.

uniform sampler2DShadow shadow_map;

vec3 in_cascade(int index, vec3 position) {
    return vec4(position, 1.0) * mat3x4(cascades[3 * index], cascades[3 * index + 1], cascades[3 * index + 2]);
}

float cascade_light(int index, vec3 position, vec3 normal) {
    float texel_m = 2.0 / (SHADOW_SIDE * length(cascades[3 * index].xyz));
    vec3 place = in_cascade(index, position + (1.6 * normal + to_light.xyz) * texel_m) * 0.5 + 0.5;
    vec2 middle = (place.xy + vec2(index & 1, index >> 1)) * 0.5;
    float light = 0.0;
    for (int tap = 0; tap < 9; tap++) {
        vec2 offset = vec2(tap % 3 - 1, tap / 3 - 1) * (0.45 / SHADOW_SIDE);
        light += textureLod(shadow_map, vec3(middle + offset, place.z), 0.0);
    }
    return light / 9.0;
}

// Near its edge each cascade gives way to the next, and the last to full light.
float unshadowed(vec3 position, vec3 normal) {
    float light = 0.0, left = 1.0;
    for (int index = 0; index < int(cascade_count) && left > 0.0; index++) {
        vec3 out_by = abs(in_cascade(index, position));
        float share = left * (1.0 - smoothstep(0.8, 0.98, max(max(out_by.x, out_by.y), out_by.z)));
        if (share > 0.0) light += share * cascade_light(index, position, normal);
        left -= share;
    }
    return light + left;
}
