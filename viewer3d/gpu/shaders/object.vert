// Places the vertices of a model that is lit at its pixels.
#include materials
#include placing

out vec2 uv;
out vec3 position;
out vec3 slant;  // The normal, not of unit length.
out vec4 tint;   // a: its presence.
flat out int kind;
flat out float crown_m;  // How far towards the light a plant looks for shadows, so as not to find its own.
#ifdef TERRAIN
out vec2 detail_uv;
#endif

void main() {
    Vertex vertex = placed();
    uv = in_uv;
    position = vertex.position;
    slant = vertex.normal;
    tint = vec4(vertex.tint, vertex.presence);
    kind = vertex.kind;
#ifdef TREES
    crown_m = 0.5 * in_normal.w * TREE_WIDTH_STEP_M / max(length(to_light.xz), 0.3);
#else
    crown_m = kind == VEGETATION ? 5.0 : 0.0;
#endif
#ifdef TERRAIN
    detail_uv = in_uv * in_normal.w;
#endif
    gl_Position = view_projection * vec4(position, 1.0);
}
