// The sun, the moon and then the stars, each a square that faces the eye.

in vec4 in_star;  // The way to it, by the equator's axes, and its brightness.

out vec2 corner;  // In radii of its disc.
out vec3 ray;
flat out int body;
flat out vec3 shine;  // For the moon, the way to the sun by its disc's axes.

const float DISC_R = 0.0095;  // Twice the true size, which is how it is remembered.
const float STAR = 0.003;     // Of half the picture's height, or a pixel if that is more.

void main() {
    body = min(gl_InstanceID, 2);
    vec3 star = mat3(star_axes[0].xyz, star_axes[1].xyz, star_axes[2].xyz) * in_star.xyz;
    vec3 direction = body == 0 ? to_sun.xyz : body == 1 ? to_moon.xyz : star;
    vec3 right = normalize(cross(UP, direction) + 1e-6), up = cross(direction, right);
    corner = (vec2(gl_VertexID >> 1, gl_VertexID & 1) * 2.0 - 1.0) * (body == 0 ? 14.0 : body == 1 ? 9.0 : 1.0);
    float radius = body < 2 ? DISC_R : max(STAR, 1.7 / height_px) * eye_up.w * (1.0 + 0.5 * in_star.w);
    ray = direction + (right * corner.x + up * corner.y) * radius;
    vec3 hue = mix(vec3(1.0, 0.88, 0.75), vec3(0.75, 0.85, 1.0), fract(in_star.x * 97.0));
    shine = body == 1 ? to_sun.xyz * mat3(right, up, -direction) : hue * in_star.w * smoothstep(0.04, 0.2, -to_sun.y);
    gl_Position = view_projection * vec4(ray * 1000.0, 1.0);
    gl_Position.z = 0.5 * gl_Position.w;
}
