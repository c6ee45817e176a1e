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
out vec4 place;  // w: how clear the air is.
#endif

void main() {
    Vertex vertex = placed();
    vec3 to_eye = -normalize(vertex.position + 1e-6);
    vec4 air = haze_at(vertex.position);
    vec3 light = light_on(vertex.kind, vertex.normal, to_eye, 1.0) * air.a;
    float snow = snow_on(vertex.kind, vertex.normal);
    vec3 scale = light * vertex.tint * dryness(vertex.normal), added = air.rgb;
#if !defined(TREES) && !defined(TERRAIN)
    if (vertex.kind == SHINY) added += highlight(SHINY, vertex.normal, to_eye) * air.a;
#endif
    // The straight line through the true colours of a black texel and of a usual one.
    float usual = variant == SNOW_TEXTURE ? 0.9 : 0.55;
    lift = tone(added);
    gain = (tone(usual * usual * scale + added) - lift) / usual * (1.0 - snow);
    if (snow > 0.0) lift = mix(lift, tone(SNOW * light + added), snow);
    if (glows(vertex.kind)) {
        lift = tone(air.rgb);
        gain = sqrt(air.a + lift * lift) - lift;
    }
    uv = in_uv;
#ifdef TERRAIN
    detail_uv = in_uv * in_normal.w;
#endif
#ifdef SPOTLIT
    place = vec4(vertex.position, glows(vertex.kind) ? -1.0 : air.a * (1.0 + 2.0 * snow));
#endif
    gl_Position = view_projection * vec4(vertex.position, 1.0);
}
