; Also JavaScript's, which the TSX grammar parses.

[(comment) (html_comment) (hash_bang_line)] @comment
(import_statement source: (_) @include)
(export_statement source: (_) @include)
(import_require_clause source: (_) @include)
(call_expression
  function: (_) @_callee
  arguments: (arguments . (string) @include)
  (#any-of? @_callee "require" "import"))
[(string) (template_string) (template_literal_type) (regex) (jsx_text)] @string
[(template_substitution) (template_type)] @code
(number) @number
[(this) (super) (true) (false) (null) (undefined)] @keyword

(internal_module name: (_) @namespace)
(module name: (_) @module)
(class_declaration name: (_) @class)
(abstract_class_declaration name: (_) @class)
(class name: (_) @class)
(interface_declaration name: (_) @interface)
(type_alias_declaration name: (_) @typedef)
(enum_declaration name: (_) @enum)
(enum_body name: (_) @enumerator @extent)
(enum_assignment name: (_) @enumerator)

(function_declaration name: (_) @function)
(generator_function_declaration name: (_) @function)
(function_expression name: (_) @function)
(generator_function name: (_) @function)
(method_definition name: (_) @function)
(function_signature name: (_) @prototype)
(method_signature name: (_) @prototype)
(abstract_method_signature name: (_) @prototype)

; Functions and classes take the name that they are given to.
(variable_declarator
  name: (identifier) @function
  value: [(arrow_function) (function_expression) (generator_function)])
(public_field_definition
  name: (_) @function
  value: [(arrow_function) (function_expression) (generator_function)])
(pair
  key: (_) @function
  value: [(arrow_function) (function_expression) (generator_function)])
(assignment_expression
  left: [(identifier) (member_expression)] @function
  right: [(arrow_function) (function_expression) (generator_function)])
(variable_declarator name: (identifier) @class value: (class))
(assignment_expression left: [(identifier) (member_expression)] @class right: (class !name))

(public_field_definition name: (_) @member)
(property_signature name: (_) @member)
(assignment_expression left: (member_expression object: (this) property: (_) @member.assigned))
[
  (variable_declarator value: (object (pair key: (property_identifier) @member) @extent))
  (assignment_expression right: (object (pair key: (property_identifier) @member) @extent))
]
; Before `class` and `export`, types and modules were written as objects and prototypes.
(assignment_expression left: (identifier) @variable right: (object))
(assignment_expression left: (member_expression) @member right: (object))
(assignment_expression
  left: (member_expression object: (_) @_object property: (_) @variable)
  right: [(identifier) (call_expression) (new_expression) (array) (string) (number)]
  (#any-of? @_object "exports" "module.exports"))
(assignment_expression
  left: (member_expression object: (member_expression property: (_) @_prototype)) @member
  (#eq? @_prototype "prototype"))
(assignment_expression
  left: [
    (member_expression object: (identifier) @declaration.assigned property: (_) @_prototype)
    (member_expression
      object: (member_expression
        object: (identifier) @declaration.assigned
        property: (_) @_prototype))
  ]
  (#eq? @_prototype "prototype"))
(required_parameter [(accessibility_modifier) "readonly"] pattern: (_) @member.assigned)
(optional_parameter [(accessibility_modifier) "readonly"] pattern: (_) @member.assigned)

[(arrow_function) (function_expression) (generator_function) (class_static_block)] @closure
(variable_declarator name: (_) @variable)
(required_parameter pattern: (_) @parameter)
(optional_parameter pattern: (_) @parameter)
(arrow_function parameter: (_) @parameter @extent)
(for_in_statement kind: _ left: (_) @local @extent)
(catch_clause parameter: (_) @local @extent)
(labeled_statement label: (_) @label @extent)

[
  (object_pattern (_) @part)
  (array_pattern (_) @part)
  (rest_pattern (_) @part)
  (pair_pattern value: (_) @part)
  (assignment_pattern left: (_) @part)
  (object_assignment_pattern left: (_) @part)
]
; `f().g = ...` has no qualifier.
(member_expression object: [(identifier) (this) (member_expression)]) @name
(member_expression object: [(call_expression) (subscript_expression)] property: (_) @part)
[
  (identifier)
  (type_identifier)
  (nested_identifier)
  (property_identifier)
  (private_property_identifier)
  (shorthand_property_identifier_pattern)
  (statement_identifier)
  (string)
] @name
