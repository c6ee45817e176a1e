// A lamp's lens or glow. The colour is multiplied by its alpha, so that it holds against a bright sky.

uniform sampler2D image;
in vec2 uv;
in vec2 corner;
flat in vec4 tint;
flat in float kind;
out vec4 colour;

void main() {
    float out_of_1 = length(corner);
    vec4 texel = texture(image, uv);
    if (kind > 1.5) {
        float fall = max(1.0 - out_of_1, 0.0);
        texel = vec4(vec3(1.0), min(2.2 * fall * fall, 1.0));
    } else if (kind > 0.5) {
        texel = vec4(vec3(1.0), 1.0 - smoothstep(0.7, 0.85, out_of_1));
    }
    float core = kind > 0.5 ? 0.25 * (1.0 - smoothstep(0.0, kind > 1.5 ? 0.25 : 0.6, out_of_1)) : 0.0;
    colour = vec4(mix(texel.rgb * tint.rgb, vec3(1.0), core), 1.0) * texel.a * tint.a;
}
