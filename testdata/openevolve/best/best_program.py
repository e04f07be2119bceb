"""Pack 26 circles into the unit square with the largest sum of radii."""
import math

N = 26

# EVOLVE-BLOCK-START
COLUMNS = 6
MARGIN = 0.16
JITTER = 0
ROUNDS = 3
PUSH = 0.15
INFLATE = 1.06


def gap(p, q):
    dx, dy = p[0] - q[0], p[1] - q[1]
    return math.sqrt(dx * dx + dy * dy)


def layout():
    rows, points = math.ceil(N / COLUMNS), []
    for i in range(N):
        row, col = divmod(i, COLUMNS)
        x, y = col / (COLUMNS - 1), row / (rows - 1)
        x += JITTER * (i * 0.618 % 1 - 0.5)
        y += JITTER * (i * 0.755 % 1 - 0.5)
        points.append([MARGIN + v * (1 - 2 * MARGIN) for v in (x, y)])
    return points


def fit(points):
    walls = [min(x, y, 1 - x, 1 - y) for x, y in points]
    gaps = [[gap(p, q) if p is not q else 9 for q in points] for p in points]
    radii = [min(walls[i], min(gaps[i]) / 2) for i in range(N)]
    return radii


def relax(points, radii, step):
    for i, p in enumerate(points):
        for j, q in enumerate(points[:i]):
            d = gap(p, q) + 1e-9
            overlap = INFLATE * (radii[i] + radii[j]) - d
            if overlap > 0:
                share = 0.5
                for k in (0, 1):
                    move = step * overlap * (p[k] - q[k]) / d
                    p[k] += move * share
                    q[k] -= move * (1 - share)
    for p, r in zip(points, radii):
        edge = 0.05
        p[:] = [min(max(v, edge), 1 - edge) for v in p]


def pack():
    points, step = layout(), PUSH
    for _ in range(ROUNDS):
        relax(points, fit(points), step)
        step *= 0.9
    return points, fit(points)
# EVOLVE-BLOCK-END
