// Cuts a model's holes out of its shadow.
#include texel

void main() {
#ifndef SOLID
    surface_texel();
#endif
}
