// Textures a model's surface, and applies its rule for alpha. The name of its `Surface` is defined.

uniform sampler2D image;
in vec2 uv;
in vec3 light;
in vec3 haze;
out vec4 colour;
#ifdef TERRAIN
uniform sampler2D detail;
in vec2 detail_uv;
#endif
#ifdef WATER
in vec3 from_eye;
#endif

void main() {
    vec4 texel = texture(image, uv);
#if defined(CUTOUT) || defined(TREES)
    if (texel.a < 0.4) discard;  // Below a half, or leaves and railings would thin out as their mipmaps blur.
#elif defined(BLEND_CORE)
    if (texel.a < 0.95) discard;
#elif defined(TERRAIN)
    texel.rgb *= 2.0 * texture(detail, detail_uv).rgb;
#elif defined(WATER)
    vec3 mirrored = normalize(from_eye) * vec3(1.0, -1.0, 1.0);
    float glancing = pow(1.0 - clamp(mirrored.y, 0.0, 1.0), 4.0);
    mirrored.y += 0.1 + 0.5 * texel.g;
    texel.rgb = mix(texel.rgb * daylight(vec3(0.0, 1.0, 0.0)), sky_colour(normalize(mirrored)), 0.12 + 0.55 * glancing);
#endif
#if defined(ADD)
    colour = vec4(texel.rgb * light, texel.a);
#elif defined(BLEND) || defined(DECAL)
    colour = vec4(texel.rgb * light + haze, texel.a);
#else
    colour = vec4(texel.rgb * light + haze, 1.0);
#endif
}
