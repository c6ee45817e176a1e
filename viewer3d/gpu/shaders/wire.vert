// A wire is never drawn thinner than a pixel or so, but fainter instead. See `wires.py`.
#include materials
#include placing

uniform sampler2D image;
out vec4 tint;

const float LEAST_RADIUS = 0.7;  // Pixels.

void main() {
    Vertex vertex = placed();
    float distance_m = length(vertex.position), radius_m = max(0.001 * in_normal.w, 0.004);
    float drawn_m = max(radius_m, LEAST_RADIUS * distance_m * 2.0 * eye_up.w / height_px);
    vec3 position = vertex.position + vertex.normal * (drawn_m - radius_m);
    float open = open_air(position);
    vec3 light = 0.6 * even_light() * open + 0.5 * spotlight(position, open);
    tint = vec4(shown(textureLod(image, in_uv, 0.0).rgb, light, position), vertex.presence
        * pow(radius_m / drawn_m, 0.7));
    gl_Position = view_projection * vec4(position, 1.0);
}
