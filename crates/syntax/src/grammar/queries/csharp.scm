[(comment) (documentation_comment) (preproc_arg)] @comment
[
  (string_literal)
  (verbatim_string_literal)
  (raw_string_literal)
  (character_literal)
  (interpolated_string_expression)
  (interpolation_format_clause)
] @string
(interpolation) @code
[(integer_literal) (real_literal)] @number
[(modifier) (predefined_type)] @keyword

(namespace_declaration name: (_) @namespace)
(file_scoped_namespace_declaration name: (_) @namespace)
(class_declaration name: (_) @class)
(record_declaration "struct" name: (_) @struct)
(record_declaration name: (_) @class)
(record_declaration (parameter_list (parameter name: (_) @member) @extent))
(struct_declaration name: (_) @struct)
(interface_declaration name: (_) @interface)
(enum_declaration name: (_) @enum)
(enum_member_declaration name: (_) @enumerator)
(delegate_declaration name: (_) @typedef)

(method_declaration name: (_) @prototype !body)
(method_declaration name: (_) @function)
(constructor_declaration name: (_) @function)
(destructor_declaration name: (_) @function)
(local_function_statement name: (_) @function)
(operator_declaration operator: _ @function @name)
(indexer_declaration "this" @function @name)
(property_declaration name: (_) @member)
(event_declaration name: (_) @member)
(field_declaration (variable_declaration (variable_declarator name: (_) @member)))
(event_field_declaration (variable_declaration (variable_declarator name: (_) @member)))

(parameter name: (_) @parameter)
(parameter_list name: (_) @parameter @extent)
(implicit_parameter) @parameter
(variable_declarator name: (_) @local)
(foreach_statement left: (_) @local @extent)
(catch_declaration name: (_) @local)
(declaration_expression name: (_) @local)
(declaration_pattern name: (_) @local)
(parenthesized_variable_designation name: (_) @local @extent)
(from_clause name: (_) @local)
(let_clause . (identifier) @local)
(labeled_statement . (identifier) @label @extent)

[(identifier) (qualified_name) (implicit_parameter)] @name
