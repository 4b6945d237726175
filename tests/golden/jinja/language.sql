a {#- gone -#} b {{- ' c ' -}} d {%+ raw %}{{ e }}{% endraw %}
{{ 7 // 2, -7 // 2, -7 % 3, 7 / 2, 2 ** 10, 1.0 + 1, 1_000, 1e3, 1 + 2 * 3 ~ '' if false else 0 }}
{{ 'a' 'b' ~ 1 ~ none ~ true }} {{ "it's", 'a\tb', '\d', '\u00e9' }} {{ (1,), (), [1, [2]], {'a': {'b': 1.5}} }}
{{ 1 in [1], 'b' not in 'abc', 'a' in {'a': 1}, [1, 2] < [1, 3], 1 == 1.0, none is none, 2 is not odd, 9 is divisibleby 3 }}
{{ missing }}|{{ missing is defined }}|{{ missing | default('x') }}|{{ '' | default('y', true) }}|{{ 'z' if false }}|{{ {'a': 1}.b is undefined }}
{{ 'héllo'[1], 'hello'[1:-1], [1, 2, 3, 4][::-2], [1, 2, 3][-1], [[1, 2]].0.1, 'héllo' | length }}
{% for k, v in {'a': 1, 'b': 2, 'c': 3}.items() if v != 2 %}{{ loop.index }}{{ k }}{{ loop.cycle('x', 'y') }}{{ ',' if not loop.last }}{% else %}none{% endfor %}
{% for x in [] %}a{% else %}b{% endfor %}{% for x in range(1, 9, 2) %}{% if x == 3 %}{% continue %}{% elif x > 5 %}{% break %}{% endif %}{{ x }}{% endfor %}
{% set x = 1 %}{% for i in [1, 2] %}{% set x = x + 1 %}{{ x }}{% endfor %}{{ x }}{% if true %}{% set x = 5 %}{% endif %}{{ x }}
{% set n = namespace(sum=0) %}{% for i in [1, 2] %}{% set n.sum = n.sum + i %}{% endfor %}{{ n.sum }} {% set a, b = 1, 2 %}{{ b }}{{ a }}
{% set a = [] %}{% set b = a %}{% do a.append(1) %}{% do a.extend([3, 2]) %}{% do a.sort() %}{{ b }} {{ a.pop() }} {{ a.index(2) }}
{% set d = {'a': 1} %}{% do d.update({'b': 2}, c=3) %}{{ d.pop('a') }} {{ d.get('z', 0) }} {{ d.setdefault('e', 5) }} {{ d }} {{ d.values() | list }}
{% set t | upper %}a{{ 1 }}{% endset %}{{ t }} {% filter replace('a', 'b') | upper %}aa{% endfilter %} {% with y = 2 %}{{ y }}{% endwith %}{{ y }}
{% macro m(a, b=a + 1) %}{{ a }}{{ b }}{{ varargs }}{{ kwargs }}{% endmacro %}{{ m(1) }} {{ m(1, 5, 6, c=7) }} {{ m(*[1], **{'b': 9}) }}
{% macro box(x) %}[{{ caller(x) }}]{% endmacro %}{% call(y) box(2) %}{{ y * 2 }}{% endcall %} {% set j = joiner('+') %}{{ j() }}1{{ j() }}2
{{ ' a b '.strip().split(), 'a,b,c'.split(',', 1), 'a.b.c'.rsplit('.', 1), '-'.join(['a', 'b']), 'aXa'.replace('a', 'b', 1), 'ab'.startswith(('x', 'a')) }}
{{ 'a_b c'.title(), 'a_b c' | title, 'aB'.capitalize(), '7'.zfill(3), 'abc'.find('c'), 'a=b'.partition('='), '12'.isdigit(), 'xxa'.lstrip('x') }}
{{ '%s=%03d %.1f%%' % ('a', 7, 0.25), '{} {b:>3}{{}}'.format(1, b=2), '%s' | format(1), '%(a)s' % {'a': 2} }}
{{ ['b', 'A', 'a'] | sort, ['b', 'A', 'a'] | unique | list, [3, 1] | min, [1, 2] | sum, [1, 2] | reverse | list, {'b': 1, 'a': 2} | dictsort }}
{% set r = [{'n': 'a', 'k': 1}, {'n': 'b', 'k': 0}, {'n': 'c', 'k': 1}] %}{{ r | selectattr('k') | map(attribute='n') | map('upper') | join(',') }} {{ r | rejectattr('n', 'in', 'ab') | list }} {% for k, g in r | groupby('k') %}{{ k }}:{{ g | join(attribute='n') }};{% endfor %}
{{ '12' | int, 'x' | int(5), '1.9' | int, '2' | float, 2.5 | round, 2.345 | round(2, 'ceil'), -3 | abs, [1, 2, 3] | batch(2) | list }}
{{ {'b': [1, none], 'a': "<é>"} | tojson }} {{ 'a\n\nb' | indent(2) | replace('\n', '|') }} {{ 'yes' if [] | select else 'no' }}

-- ==== rendered
ab c d {{ e }}
(3, -4, 2, 3.5, 1024, 2.0, 1000, 1000.0, 0)
ab1NoneTrue ("it's", 'a\tb', '\\d', 'é') ((1,), (), [1, [2]], {'a': {'b': 1.5}})
(True, False, True, True, True, True, True, True)
|False|x|y||True
('é', 'ell', [4, 2], 3, 2, 5)
1ax,2cy
b15
2215
3 21
[1, 2, 3] 3 1
1 0 5 {'b': 2, 'c': 3, 'e': 5} [2, 3, 5]
A1 BB 2
12(){} 15(6,){'c': 7} 19(){}
[4] 1+2
(['a', 'b'], ['a', 'b,c'], ['a.b', 'c'], 'a-b', 'bXa', True)
('A_B C', 'A_b C', 'Ab', '007', 2, ('a', '=', 'b'), True, 'a')
('a=007 0.2%', '1   2{}', '1', '2')
(['A', 'a', 'b'], ['b', 'A'], 1, 3, [2, 1], [('a', 2), ('b', 1)])
A,C [{'n': 'c', 'k': 1}] 0:b;1:ac;
(12, 5, 1, 2.0, 2.0, 2.35, 3, [[1, 2], [3]])
{"a": "\u003c\u00e9\u003e", "b": [1, null]} a||  b yes
