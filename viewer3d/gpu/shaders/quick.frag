// Textures a model that was lit at its vertices. SPOTLIT adds what cannot be done there: headlights, tunnels, and
// the greying of colours by moonlight and snow.
#include materials
#include texel

in vec3 gain;
in vec3 lift;
#ifdef SPOTLIT
in vec4 place;
in vec2 snowy;
#endif
out vec4 colour;

void main() {
    vec4 texel = surface_texel();
    vec3 seen = texel.rgb * gain, added = lift;
#ifdef SPOTLIT
    float open = 1.0;
#if defined(TUNNELS) && !defined(TERRAIN) && !defined(TREES)
    open = place.w < 0.0 ? 1.0 : open_air(place.xyz);
#endif
#if defined(TREES) || defined(CUTOUT) || defined(BLEND_CORE) || defined(BLEND)
    texel.rgb = mix(texel.rgb, frosted(texel.rgb), snowy.y);
#endif
    seen = (place.w < 0.0 ? texel.rgb : mix(moonlit(texel.rgb), vec3(0.05 + texel.g), snowy.x)) * gain;
    seen = sqrt(linear(seen) * max(open, TUNNEL_GLIMMER) + linear(texel.rgb) * spotlight(place.xyz, open)
        * max(place.w, 0.0));
    added *= open;
#endif
#ifdef ADD
    added = vec3(0.0);
#endif
    colour = vec4(seen + added, texel.a);
}
