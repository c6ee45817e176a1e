// Leaves nothing but its depth.

void main() {}
