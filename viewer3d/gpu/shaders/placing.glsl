// Places a vertex of a model in the world. The name of its `Surface` is defined.

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec2 in_uv;
layout(location = 2) in vec4 in_normal;  // Bytes: the normal, and `extra`.
layout(location = 3) in vec4 in_row_x;
layout(location = 4) in vec4 in_row_y;
layout(location = 5) in vec4 in_row_z;
layout(location = 6) in float in_presence;  // It falls to 0 just before the instance is culled for its distance.

// Coats of paint lie on the very vertices of what is under them, and another program draws them.
invariant gl_Position;

// As in `forests.py`.
const float TREE_WIDTH_STEP_M = 0.25;
const float THINNED_FROM_M = 500.0;

struct Vertex {
    vec3 position;
    vec3 normal;
    vec3 tint;
    int kind;
    float presence;
};

Vertex placed() {
    Vertex vertex = Vertex(vec3(0.0), (in_normal.xyz - 128.0) / 127.0, vec3(1.0), NORMAL, in_presence);
    vec4 local = vec4(in_position, 1.0);
#if defined(PER_VERTEX) && (defined(SOLID) || defined(CUTOUT) || defined(BLEND_CORE) || defined(BLEND))
    // With no samples to dissolve by, a thing rises from the ground. Not one that stands far above its origin.
    local.y *= local.y < 40.0 ? max(in_presence, step(1e4, dot(local.xz, local.xz))) : 1.0;
#endif
    vec3 position = vec3(dot(in_row_x, local), dot(in_row_y, local), dot(in_row_z, local));
#if defined(TREES)
    // A tree's normal holds its brightness, its hue, and how much it grows or wanes where its wood is thinned.
    float distance_m = length(position.xz);
    float thinned = smoothstep(0.55, 1.0, distance_m / (THINNED_FROM_M * detail));
    float width_m = in_normal.w * TREE_WIDTH_STEP_M * (1.0 + vertex.normal.z * thinned);
    width_m *= 1.0 - smoothstep(0.85, 1.0, distance_m / scenery_m);
#ifdef SHADOW
    vec2 away = -to_light.xz;
#else
    vec2 away = position.xz;  // It faces the eye, not the screen, so that it holds still as the eye turns.
#endif
    vec2 aside = normalize(vec2(away.y, -away.x) + 1e-4) * (in_uv.x - 0.5);
    position.xz += aside * width_m;
    vertex.tint = linear(1.0 + vertex.normal.x + vertex.normal.y * vec3(1.0, 0.2, -1.0));
    // The side of the crown that is towards the light is brighter.
    vertex.tint *= 1.0 + min(key_light.g, 0.8) * dot(aside, to_light.xz);
    vertex = Vertex(position, UP, vertex.tint, VEGETATION, 1.0);
#elif defined(TERRAIN) || defined(WATER)
    // Distant mountains sink where the true terrain takes over.
    position.y -= is_distant * 900.0 * (1.0 - smoothstep(0.45, 0.95, length(position.xz) / scenery_m));
    vertex.presence = 1.0;
#else
    vertex.normal = normalize(vertex.normal * mat3(in_row_x.xyz, in_row_y.xyz, in_row_z.xyz) + 1e-6);
    vertex.kind = int(in_normal.w) & (NIGHT_ONLY - 1);
    // A part for the night only is drawn a little nearer, clear of the wall behind it, or by day at no size at all.
    if (int(in_normal.w) >= NIGHT_ONLY) position *= max(darkness, underground) > 0.25 ? 0.9993 : 0.0;
#endif
    vertex.position = position;
    return vertex;
}
