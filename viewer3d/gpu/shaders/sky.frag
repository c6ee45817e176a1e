// The sky and its clouds.
#include clouds

out vec4 colour;

#if CLOUD_SLICES == 1
uniform sampler2D image;  // The noise again, without mipmaps, which is quicker.
in vec2 uv;
in vec3 clear_colour;
in vec3 shade_colour;
in vec3 lit_colour;
in vec2 lean;

void main() {
    vec3 texel = texture(image, uv).rgb;
    float inside = thickness(texel.r);
    float lit = clamp(1.0 - inside * (1.8 - 1.05 * cloud * cloud) - dot(texel.gb - 0.5, lean), 0.0, 1.0);
    colour = vec4(mix(clear_colour, mix(shade_colour, lit_colour, lit), flat_cover(texel.r)), 1.0);
}
#else
in vec3 ray;

// As `gl_FragCoord`, for which Mesa uploads a uniform at every draw.
vec2 pixel() {
    vec4 seen = view_projection * vec4(ray, 1.0);
    return (0.5 + 0.5 * seen.xy / seen.w) * height_px * vec2(eye_right.w / eye_up.w, 1.0);
}

void main() {
    vec3 direction = normalize(ray), sky = sky_colour(direction);
    float dither = fract(52.9829189 * fract(dot(pixel(), vec2(0.06711056, 0.00583715))));
    vec4 cover = clouds(direction, dither) * cloud_clearness(direction);
    sky = mix(sky * (1.0 - cover.a) + cover.rgb, from_below.rgb, smoothstep(0.12, 1.0, -direction.y));
    colour = vec4(tone(sky) + (dither - 0.5) / 255.0, 1.0);
}
#endif
