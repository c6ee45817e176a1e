// Lights and hazes a model at its vertices, leaving each pixel one multiplication and one addition in screen colours.
#include materials
#include placing

out vec2 uv;
out vec3 gain;
out vec3 lift;
#ifdef TERRAIN
out vec2 detail_uv;
#endif
#ifdef SPOTLIT
out vec4 place;  // w: how strongly headlights show on it, or -1 if it glows.
out vec2 snowy;  // By snow, and by frost.
#endif

void main() {
    Vertex vertex = placed();
    vec4 air = haze_at(vertex.position);
    vec3 light = light_on(vertex.kind, vertex.normal, -vertex.position / max(length(vertex.position), 0.01), 1.0);
    float snow = snow_on(vertex.kind, vertex.normal), usual = variant == SNOW_TEXTURE ? 0.9 : 0.55;
    bool glowing = glows(vertex.kind);
    vec3 scale = (glowing ? vec3(1.05) : light * vertex.tint * (dryness(vertex.normal) + 1.5 * snow))
        * (air.a * usual * usual);
    vec3 added = air.rgb + SNOW * light * (glowing ? 0.0 : 0.8 * air.a * snow * snow * snow);
    // The straight line through the true colours of a black texel and of a usual one.
    lift = tone(added);
    gain = (tone(scale + added) - lift) * (variant == SNOW_TEXTURE ? 1.0 / 0.9 : 1.0 / 0.55);
    uv = in_uv;
#ifdef TERRAIN
    detail_uv = in_uv * in_normal.w;
#endif
#ifdef SPOTLIT
    place = vec4(vertex.position, glowing ? -1.0 : air.a * (0.8 + 2.0 * snow));
    snowy = vec2(min(1.3 * snow, 1.0), frost_on(vertex.kind));
#endif
    gl_Position = view_projection * vec4(vertex.position, 1.0);
}
