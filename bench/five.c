// A second solver of five, with no pairings, no runs of threats and no symmetry.
// It reads two bit masks a line, the mover's marks and the other's, and prints 1, 0 or -1.
#include <stdint.h>
#include <stdio.h>

#define BITS 25
#define COUNT __builtin_popcount

static uint32_t lines[28];
static uint64_t known[1 << BITS];

// Can the mover get a win (goal 1), or at least a tie (goal 0)?
static int reaches(uint32_t mine, uint32_t theirs, int goal) {
    uint64_t key = ((uint64_t)mine << 25 | theirs) << 2 | 2 | goal;
    uint64_t *slot = &known[key * 0x9E3779B97F4A7C15ull >> (64 - BITS)];
    if (*slot >> 1 == key) return *slot & 1;

    int worth[25] = {0}, potential = 0, found = 0;
    uint32_t blocks = 0;
    for (int n = 0; n < 28; n++) {
        uint32_t line = lines[n], gap = line & ~(mine | theirs);
        int weight = 16 >> COUNT(gap), for_me = !(line & theirs), for_them = !(line & mine);
        if (weight == 8 && for_me) return 1;
        if (weight == 8 && for_them) blocks |= gap;
        int attacks = goal ? for_me : for_them, defends = goal ? for_them : for_me;
        potential += weight * attacks;
        for (; gap; gap &= gap - 1) worth[__builtin_ctz(gap)] += weight * (3 * attacks + 2 * defends);
    }
    if (blocks) return COUNT(blocks) == 1 && !reaches(theirs, mine | blocks, !goal);
    if (potential < (goal ? 8 : 16)) return !goal;
    while (!found) {
        int best = 0;
        for (int square = 1; square < 25; square++)
            if (worth[square] > worth[best]) best = square;
        if (!worth[best]) break;
        worth[best] = 0;
        found = !reaches(theirs, mine | 1u << best, !goal);
    }
    *slot = key << 1 | found;
    return found;
}

int main(void) {
    int count = 0, down[] = {0, 1, 1, 1}, across[] = {1, 0, 1, -1};
    for (int square = 0; square < 25; square++)
        for (int way = 0; way < 4; way++) {
            int row = square / 5 + 3 * down[way], column = square % 5 + 3 * across[way];
            if (row > 4 || column < 0 || column > 4) continue;
            for (int n = 0; n < 4; n++) lines[count] |= 1u << (square + n * (5 * down[way] + across[way]));
            count++;
        }
    for (uint32_t mine, theirs; scanf("%u %u", &mine, &theirs) == 2;)
        printf("%d\n", reaches(mine, theirs, 1) ? 1 : reaches(mine, theirs, 0) - 1);
}
