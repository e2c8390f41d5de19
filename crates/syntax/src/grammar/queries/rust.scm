[(line_comment) (block_comment) (shebang)] @comment
[(string_literal) (raw_string_literal) (char_literal)] @string
[(integer_literal) (float_literal)] @number
(macro_invocation
  macro: (identifier) @_macro
  (token_tree . (string_literal) @include)
  (#any-of? @_macro "include" "include_str" "include_bytes"))
; Among a macro's arguments these are nearly always names.
(token_tree ["default" "union" "gen"] @code)

(mod_item name: (_) @module body: (_))
(mod_item name: (_) @declaration)
(const_item name: (_) @constant)
(static_item name: (_) @variable)
(struct_item name: (_) @struct)
(union_item name: (_) @union)
(field_declaration name: (_) @member)
(enum_item name: (_) @enum)
(enum_variant name: (_) @enumerator)
(trait_item name: (_) @interface)
(type_item name: (_) @typedef)
(associated_type name: (_) @typedef)
(macro_definition name: (_) @macro)
(impl_item type: (_) @qualifier)
(function_item name: (_) @function)
(function_signature_item name: (_) @prototype)

(parameter pattern: (_) @parameter)
(closure_parameters (_) @parameter @extent)
(let_declaration pattern: (_) @binding)
(let_condition pattern: (_) @binding)
(for_expression pattern: (_) @binding @extent)
(match_pattern . (_) @binding)
(loop_expression . (label (_) @label) @extent)
(while_expression . (label (_) @label) @extent)
(for_expression . (label (_) @label) @extent)
(block . (label (_) @label) @extent)

(tuple_struct_pattern type: (_) @ignore (_) @part)
(struct_pattern (field_pattern [(shorthand_field_identifier) pattern: (_)] @part))
[
  (tuple_pattern (_) @part)
  (slice_pattern (_) @part)
  (ref_pattern (_) @part)
  (mut_pattern (_) @part)
  (reference_pattern (_) @part)
  (captured_pattern (_) @part)
  (or_pattern . (_) @part)
]
[(identifier) (type_identifier) (field_identifier) (shorthand_field_identifier)] @name
