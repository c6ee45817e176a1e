// Light, haze and tone mapping, for every shader.

uniform sampler2D sky_table;  // Laid out as in `atmosphere.py`.

const vec3 UP = vec3(0.0, 1.0, 0.0);

// From a screen colour. A gamma of 2 is near enough, and much quicker in software than the true curve.
vec3 linear(vec3 colour) {
    return colour * colour;
}

// To a screen colour: rolling off towards white, with a little of a photograph's contrast.
vec3 tone(vec3 light) {
    vec3 colour = sqrt(max(light, 0.0) * inversesqrt(1.0 + light * light));
    return colour * (0.8 + colour * (0.6 - 0.4 * colour));
}

// Without clouds. It is also the colour of deep haze in that direction.
vec3 sky_colour(vec3 direction) {
    float sunward = dot(direction, sun_bearing.xyz) * inversesqrt(dot(direction.xz, direction.xz) + 1e-8);
    vec2 place = sqrt(clamp(vec2(0.5 - 0.5 * sunward, direction.y), 0.0, 1.0));
    place = place * (SKY_TABLE - 1.0) + 0.5;
#if defined(PER_VERTEX) && !defined(TERRAIN)
    return texelFetch(sky_table, ivec2(place), 0).rgb;  // Quicker, and only land is seen in deep haze against the sky.
#else
    return textureLod(sky_table, place / SKY_TABLE, 0.0).rgb;
#endif
}

// rgb: the light that haze adds. a: how much of the surface shows through, which is none where the world ends.
vec4 haze_at(vec3 position) {
    float distance_m = max(length(position), 0.01);
    float ending = clamp(2.5 * distance_m / horizon_m - 1.5, 0.0, 1.0);
    float clear = exp(-distance_m * haze_pm) * (1.0 - ending * ending * ending);
    return vec4(sky_colour(position / distance_m) * mix(vec3(1.0), haze_tint.rgb, clear) * (1.0 - clear), clear);
}

// From the sky and the ground.
vec3 ambient(vec3 normal) {
    return mix(from_below.rgb, from_above.rgb, 0.62 + 0.38 * normal.y) + from_sunward.rgb
        * dot(normal, sun_bearing.xyz);
}

vec3 daylight(vec3 normal) {
    return ambient(normal) + key_light.rgb * max(dot(normal, to_light.xyz), 0.0);
}

// On what has no one normal, such as leaves and smoke.
vec3 even_light() {
    return from_above.rgb + key_light.rgb * (0.3 + 0.3 * to_light.y);
}

// From headlights. They throw a long pool, as if their brightest part were aimed far ahead, and show only in the dark.
vec3 beam_light(vec3 position) {
    vec3 light = vec3(0.0);
#ifdef PER_VERTEX
    const int count = 2;  // In software a loop of fixed length is far quicker.
#else
    int count = int(beam_count);
#endif
    for (int index = 0; index < 3 * count; index += 3) {
        vec4 source = beams[index], aim = beams[index + 1];
        vec3 offset = position - source.xyz;
        float along_m = dot(offset, aim.xyz);
        float narrow = 1.0 / (1.3 + max(along_m, 0.0) * aim.w);
        float aside = (dot(offset, offset) - along_m * along_m) * narrow * narrow;
        float left = clamp(1.0 - along_m * source.w, 0.0, 1.0);
        float cone = max(1.0 - 0.4 * aside, 0.0);
        light += beams[index + 2].rgb * (cone * cone * cone * left * clamp(along_m * 0.4, 0.0, 1.0)
            * min(1.9 * narrow, 0.45));
    }
    return light * 4.6;
}

// The screen colour of a texel.
vec3 shown(vec3 texel, vec3 light, vec3 position) {
    vec4 air = haze_at(position);
    return tone(linear(texel) * light * air.a + air.rgb);
}
