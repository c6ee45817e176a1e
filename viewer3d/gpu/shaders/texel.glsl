// A model's texture at a pixel, and its rule for alpha. The name of its `Surface` is defined.

uniform sampler2D image;
in vec2 uv;
#ifdef TERRAIN
uniform sampler2D detail_image;
in vec2 detail_uv;
#endif

const float CUT_BELOW = 0.4;  // As in `mipmaps.py`.

// Its alpha is the share of the pixel that it covers.
vec4 surface_texel() {
    vec4 texel = texture(image, uv);
#if (defined(CUTOUT) || defined(TREES)) && defined(PER_PIXEL)
    texel.a = clamp((texel.a - CUT_BELOW) / clamp(fwidth(texel.a), 0.01, 0.7) + 0.5, 0.0, 1.0);
    if (texel.a < 0.05) discard;
#elif defined(CUTOUT) || defined(TREES)
    if (texel.a < CUT_BELOW) discard;
#elif defined(BLEND_CORE)
    if (texel.a < 0.95) discard;
    texel.a = 1.0;
#elif defined(TERRAIN)
    texel = vec4(texel.rgb * 2.0 * texture(detail_image, detail_uv).rgb, 1.0);
#elif !defined(BLEND) && !defined(DECAL) && !defined(ADD)
    texel.a = 1.0;
#endif
    return texel;
}
