#include <cstdio>

#include "scripted_run.hpp"

int main() {
    const unsigned long long hash = scripted_run::hash();
    if (hash == scripted_run::expected_hash) return 0;
    std::printf("The scripted run's hash is 0x%016llX, which is not the committed one.\n", hash);
    return 1;
}
