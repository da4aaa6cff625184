import pytest

from tests.scoring.samples import kinds, report


def cells(source, translation, language="ipython3", **options):
    return kinds(
        *(f"```{{code-cell}} {language}\n{c}\n```" for c in (source, translation)), **options
    )


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("x = 1  # start", "# 开始\nx=1"),
        ('def f():\n    """One.\n\n    Two."""\n    pass', 'def f():\n  """一。"""\n  pass'),
        ("f(a, [1, 2])", "f(a,\n  [1,\n   2,\n  ])"),
        ("x = 'a#b'", 'x = "a#b"'),
        ("ax.text(0, 1, 'peak')", "ax.text(0, 1, '峰值')"),
        ("ax.legend(['low', 'high'], loc='best')", "ax.legend(['低', '高'], loc='best')"),
        ("ax.set(title='Path of %s' % name)", "ax.set(title='%s 的路径' % name)"),
        ("print(f'{a} of {b:>8.2f}')", "print(f'{b:>6.2f} 中的 {a}')"),
        ("print(f\"{'up' if a else 'down'}\")", "print(f\"{'升' if a else '降'}\")"),
        ("raise ValueError('too '\n  'big')", "raise ValueError('太大')"),
        ("assert a, 'unstable'", "assert a, '不稳定'"),
        ("labels = ['low', 'high']", "labels = ['低', '高']"),
        ("for x, s in ((a, 'male'),):\n  f(s)", "for x, s in ((a, '男'),):\n  f(s)"),
        ("plt.ylabel('rate $\\\\beta$')", "plt.ylabel(r'比率 $\\beta$')"),
        ("plt.ylabel('$density$')", "plt.ylabel('密度')"),
        ("df.plot()", "df.plot(xlabel='年份')"),
        ("ax.legend(title='')", "ax.legend(labels=['美国'], title='')"),
        ("df['Rate'] = a\nf(df['Rate'])", "df['利率'] = a\nf(df['利率'])"),
        ("import a", "import a\nset_font('宋体')  # i18n"),
    ],
)
def test_what_a_reader_sees_may_change(source, translation):
    assert cells(source, translation) == []


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("plt.plot(x, 'red')", "plt.plot(x, '红色')"),
        ("plt.plot(x, '--')", "plt.plot(x, '-')"),
        ("shades = ['red']", "shades = ['红']"),
        ("ax.set_title('a', loc='left')", "ax.set_title('甲', loc='左')"),
        ("ax.set_xscale('log')", "ax.set_xscale('对数')"),
        ("print(df['Rate'])", "print(df['利率'])"),
        ("df.groupby('Year')", "df.groupby('年份')"),
        ("if kind == 'Bond': pass", "if kind == '债券': pass"),
        ("df['Rate'] = a\nf(df['Rate'])", "df['利率'] = a\nf(df['Rate'])"),
        ("read('World data.csv')", "read('世界数据.csv')"),
        ("print(f'mean {m}')", "print(f'均值 {均值}')"),
        ("print('%d runs' % n)", "print('若干次' % n)"),
        ("plt.ylabel(r'rate $\\beta$')", "plt.ylabel('比率 $\\beta$')"),
        ("opts = {'color': 'Navy'}", "opts = {'color': '深蓝'}"),
        ("f(**{'alpha': 1})", "f(**{'透明度': 1})"),
    ],
)
def test_a_string_that_the_code_depends_on_may_not(source, translation):
    assert cells(source, translation) == ["code_string"]


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("price = 1", "价格 = 1"),
        ("f(a, b)", "f(a，b)"),
        ("print('a')", "print(“甲”)"),
        ("a()\nb()", "a()\n# b()"),
        ("if a:\n  b()\nc()", "if a:\n  b()\n  c()"),
        ("a()", "a()\nimport os"),
        ("a()\nb()", "b()\na()"),
        ("!pip install a", "!pip install b"),
    ],
)
def test_nor_may_the_code(source, translation):
    assert set(cells(source, translation)) == {"code"}


def test_other_languages_keep_their_own_comments():
    assert cells("x = a[1]; // first", "x = a[1]; // 第一", "javascript") == []
    assert cells('y = A\' # flip\ntitle!("Path")', 'y = A\' # 转置\ntitle!("路径")', "julia") == []
    assert cells("Step 1: draw", "第 1 步：抽样", "text") == []
    assert cells("mean 0.5", "均值 0.6", "text") == ["code"]
    assert cells("x = a // 2", "x = a // 3") == ["code"]
    assert cells("x <- 1 # one", "x <- 2 # 一", "r") == ["code"]


def test_font_set_up_can_be_allowed():
    fonts = "import a\nplt.rcParams['font.family'] = ['Song']"
    result = report("```python\nimport a\n```", f"```python\n{fonts}\n```")
    assert result.ok and [warning.kind for warning in result.warnings] == ["code"]
    assert cells("import a", "import a\na.run()") == ["code"]
    assert cells("import a", "import a\na.run()", allow_code=("run()",)) == []
    assert cells("import a", fonts, allow_code=("font.family",)) == []
    assert cells("import b", fonts, allow_code=("font.family",)) == ["code"]
