// The sky, with the sun's disc and one drifting layer of cloud.

uniform sampler2D image;  // r: the cloud's thickness. g: how much of it is lit.
in vec3 ray;
out vec4 colour;

void main() {
    vec3 direction = normalize(ray);
    vec3 sky = sky_colour(direction);
    float glare = 0.00006 / (1.00002 - dot(direction, to_sun.xyz));
    vec2 cloud = texture(image, direction.xz * (0.16 / (abs(direction.y) + 0.12)) + skylight.w).rg;
    float cover = smoothstep(0.0, 0.3, cloud.r + to_sun.w - 1.0) * smoothstep(0.03, 0.22, direction.y);
    vec3 cloud_colour = horizon.rgb * (0.8 + 0.12 * cloud.g) + sunlight.rgb * (0.12 + 0.3 * cloud.g);
    sky = mix(sky + sunlight.rgb * glare, cloud_colour, 0.92 * cover);
    // Below the horizon is land too far off to draw. Darkening it keeps a pinhole in the scenery from sparkling.
    colour = vec4(mix(sky, skylight.rgb * vec3(0.5, 0.6, 0.4), smoothstep(0.03, 0.3, -direction.y)), 1.0);
}
