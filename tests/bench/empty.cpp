// The floor for scripts/bench: what it costs to start any static program.
int main() {}
