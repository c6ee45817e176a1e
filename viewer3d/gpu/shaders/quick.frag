// Textures a model that was lit at its vertices. Headlights and tunnels are too fine for that, and are added here.
#include materials
#include texel

in vec3 gain;
in vec3 lift;
#ifdef SPOTLIT
in vec4 place;
#endif
out vec4 colour;

void main() {
    vec4 texel = surface_texel();
    vec3 scale = gain, added = lift;
#ifdef SPOTLIT
    float open = 1.0;
#if !defined(TERRAIN) && !defined(TREES)
    if (tunnels > 0.0) open = place.w < 0.0 ? 1.0 : open_air(place.xyz);
#endif
    scale = sqrt(scale * scale * max(open, 0.015) + 0.8 * spotlight(place.xyz, open) * max(place.w, 0.0));
    added *= open;
#endif
#ifdef ADD
    colour = vec4(texel.rgb * scale, texel.a);
#else
    colour = vec4(texel.rgb * scale + added, texel.a);
#endif
}
