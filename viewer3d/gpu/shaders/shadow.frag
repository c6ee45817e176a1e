// Cuts a model's holes out of its shadow.
// The others take no input: a strict linker refuses one that `shadow.vert` lacks, even where it has no effect.
#if defined(CUTOUT) || defined(TREES)
#include texel

void main() {
    surface_texel();
}
#else
void main() {}
#endif
