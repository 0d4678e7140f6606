"""A bar chart as SVG."""

WIDTH, LABELS, LINE, LONGEST = 720, 170, 24, 470


def bar_chart(title: str, groups: dict[str, dict[str, float]]) -> str:
    """Each group has its own scale, and its first bar stands out."""
    shapes = [f'<text x="12" y="{LINE}" font-size="16" font-weight="bold">{title}</text>']
    y = LINE
    for group, bars in groups.items():
        y += LINE * 3 // 2
        shapes.append(f'<text x="12" y="{y}" font-weight="bold">{group}</text>')
        for position, (label, figure) in enumerate(bars.items()):
            y += LINE
            length = round(LONGEST * figure / max(bars.values()))
            colour = "#9aa5b1" if position else "#1f6feb"
            shapes += [
                f'<text x="{LABELS - 10}" y="{y}" text-anchor="end">{label}</text>',
                f'<rect x="{LABELS}" y="{y - 14}" width="{length}" height="18" fill="{colour}"/>',
                f'<text x="{LABELS + length + 8}" y="{y}">{figure:.3g}</text>',
            ]
    size = f'width="{WIDTH}" height="{y + LINE}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="14">'
    return "\n".join([opening, f'<rect {size} fill="white"/>', *shapes, "</svg>\n"])
