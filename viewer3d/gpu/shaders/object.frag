// Lights a model at each pixel, with shadows, highlights, reflections of the sky, rain and snow.
#include materials
#include texel
#include clouds
#include shadows

in vec3 position;
in vec3 slant;
in vec4 tint;
flat in int kind;
flat in float crown_m;
out vec4 colour;

// Varies from 0 to 1 over the ground.
float mottle(float repeat_m) {
    return texture(noise, (position.xz + eye_place.xy) / repeat_m).a;
}

// The sky, as paintwork, glass and wet ground mirror it.
vec3 sheen(vec3 normal, vec3 to_eye, float puddle) {
    float gloss = max(kind == GLOSSY ? 0.8 : kind == SHINY ? 0.22 : 0.0, puddle) * (1.0 - indoors);
    vec3 mirrored = reflect(-to_eye, normal);
    float glancing = pow(1.0 - clamp(abs(dot(normal, to_eye)), 0.0, 0.999), 5.0);
    vec3 seen = mix(from_below.rgb, sky_colour(mirrored), smoothstep(-0.15, 0.1, mirrored.y));
    return seen * gloss * (0.05 + 0.6 * glancing);
}

void main() {
    float broad = mottle(GROUND_REPEAT_M / 4.0), fine = mottle(GROUND_REPEAT_M / 128.0);
    vec4 texel = surface_texel();
    vec3 normal = normalize(slant + 1e-6), to_eye = -normalize(position + 1e-6);
    vec3 albedo = linear(mix(texel.rgb, frosted(texel.rgb), frost_on(kind))) * tint.rgb;
    float open = 1.0, puddle = 0.0;
#if defined(TERRAIN)
    // Broad patches of lusher and drier ground hide the repeats of its texture.
    if (variant != SNOW_TEXTURE) albedo *= 1.0 + (broad - 0.5) * vec3(0.7, 0.45, 0.3) + (fine - 0.5) * 0.2;
#elif !defined(TREES)
    open = open_air(position);
    puddle = wet * open * float(kind != VEGETATION) * smoothstep(0.9, 0.98, normal.y)
        * (0.1 + 0.3 * smoothstep(0.5, 0.65, fine));
#endif
    // Snow lies thinner in patches, and where the texture is dark.
    float snow = snow_on(kind, normal) * open;
    snow *= 1.0 - (1.0 - snow) * clamp(2.6 - 7.0 * texel.g - 1.5 * fine, 0.0, 2.0);
    albedo = mix(albedo * mix(1.0, dryness(normal), open), SNOW * (0.86 + 0.2 * fine), max(snow * abs(snow), 0.0));

    float sunlit = open * (1.0 - cloud_shadow(position));
    sunlit *= unshadowed(position + to_light.xyz * crown_m, kind == VEGETATION ? vec3(0.0) : normal);
    vec3 radiance = moonlit(albedo) * light_on(kind, normal, to_eye, sunlit) * max(open, TUNNEL_GLIMMER);
    radiance += albedo * spotlight(position, open) + highlight(kind, normal, to_eye) * sunlit
        + sheen(normal, to_eye, puddle) * open;

    vec4 air = haze_at(position);
    air.rgb *= open;
#ifdef ADD
    air.rgb = vec3(0.0);
#endif
    colour.rgb = glows(kind) ? sqrt(linear(texel.rgb) * air.a + linear(tone(air.rgb)))
        : tone(radiance * air.a + air.rgb);
    colour.a = texel.a * tint.a;
#ifdef TERRAIN
    // It dissolves into the distant mountains, if there are any.
    if (horizon_m > scenery_m && is_distant == 0.0) colour.a = 1.0
        - smoothstep(0.94, 1.0, length(position) / scenery_m);
#endif
}
