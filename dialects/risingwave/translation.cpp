#include "function_tables.hpp"
#include "postgres/functions.hpp"

namespace sqlrewrite::detail::risingwave {
namespace {

constexpr std::string_view own_functions = R"sql(
# Not executed. Where RisingWave's documents and its binder differ from PostgreSQL.
!corr !covar_pop !covar_samp !ntile !percent_rank !cume_dist !nth_value !uuid !random
lag(@x, @n, @otherwise) --> !
lead(@x, @n, @otherwise) --> !
truncate(@x, @n) --> !
quotient(@a, @b) --> @a_int / @b_int
quotient(@a, @b) --> CAST(TRUNC(@a / @b) AS BIGINT)
regex_extract(@s, @p, @g) --> (REGEXP_MATCH(@s, '(' || @p_regex || ')'))[@g + 1]
number_or_null(@x) -->
    CAST((REGEXP_MATCH(CAST(@x AS VARCHAR), '^\s*([+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d)?)\s*$'))[1] AS NUMERIC)
today() --> CAST(NOW() AS DATE)
now() --> NOW()
interval_week(@n) --> @n * INTERVAL '7 day'
interval_millisecond(@n) --> @n * INTERVAL '00:00:00.001'
interval_microsecond(@n) --> @n * INTERVAL '00:00:00.000001'
array_max/1 array_min/1 array_sort/1
)sql";

}  // namespace

Translation translation() {
  using enum Ability;
  Translation facts = postgres::translation();
  facts.functions =
      function_map<own_functions, postgres::own_functions, postgres::family_functions, integer_division_functions,
                   day_arithmetic_functions, bit_operator_functions, clipped_substring_functions, remainder_operator>;
  facts.abilities.add({UnnamedDerivedTables});
  facts.abilities.remove({WholeRows, GroupsFrames, DeleteUsing, DeleteAliases, IntersectAll, WithBeforeInsert});
  // No FM, no names of days and no quotes: what is not one of these codes is printed as it stands.
  facts.time_format = {
      "%Y=YYYY %Y=yyyy %y=YY %y=yy %m=MM %m=mm %d=DD %d=dd %H=HH24 %H=hh24 %I=HH12 %I=hh12 %I=HH %I=hh %M=MI %M=mi "
      "%S=SS %S=ss %f=US %f=us %g=MS %g=ms %p=AM %p=PM %B=Month %b=Mon %G=IYYY %G=iyyy ?=IY ?=iy ?=am ?=pm ?=TZH "
      "?=tzh"};
  facts.regex = RegexFlavor::Perl;
  facts.update = UpdateForm::OneTable;
  facts.merge = MergeSupport::None;
  facts.default_frame = DefaultFrame::Rows;
  facts.windows_need_partition = true;
  return facts;
}

}  // namespace sqlrewrite::detail::risingwave
