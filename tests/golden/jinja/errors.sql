{{ missing.part }}
{{ 1 < 2 < 3 }}
{% if 1 %}{% endfor %}
{% for x in [1] %}
{% include 'a' %}
{# open
{% raw %}
{{ 1 | wordwrap }}
{{ 'a'.encode() }}
{{ 'é' | upper }}
{% macro m() %}{% endmacro %}{{ m(1) }}
{{ 'a' + 1 }}

-- ==== rendered
error: the Jinja name 'missing' is not defined
error: this Jinja is not understood: expected }}
error: the Jinja tag 'endfor' is not supported here
error: this Jinja is not understood: expected endfor
error: the Jinja tag 'include' is not supported here
error: this Jinja comment has no end
error: this Jinja block has no 'endraw'
error: the Jinja filter 'wordwrap' is not supported
error: the Jinja method 'encode' is not supported for this value
error: 'upper' is supported only for ASCII text
error: the macro 'm' does not take these arguments
error: this operator cannot be evaluated for these values
