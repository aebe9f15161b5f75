//! The kinds of diagnostic that checking and linking report.

glisk_syntax::rules! {
    /// A name is used that has not been declared. GLSL reads from top to bottom, so a function or a variable must be
    /// declared above its first use, and a local lives only until the end of its block.
    UNDECLARED = "undeclared";
    /// The shader's version lacks this feature. The message names the version or the extension that has it.
    /// A shader with no `#version` line is GLSL 110, or 100 in WebGL.
    UNAVAILABLE = "unavailable";
    /// The feature belongs to older GLSL. `attribute`, `varying`, `texture2D` and `gl_FragColor` are gone from ES 300
    /// and from core 420; the fixed-function variables, such as `gl_Vertex`, from core 140.
    REMOVED = "removed";
    /// The feature exists only in other stages, as `discard` and `dFdx` do only in fragment shaders.
    WRONG_STAGE = "wrong-stage";
    /// A feature comes from an extension that the shader enabled with `#extension name : warn`.
    EXTENSION_USED = "extension-used";
    /// A name is declared twice in one scope. A function's parameters share a scope with its body.
    REDEFINITION = "redefinition";
    /// A declaration takes a name that GLSL keeps for itself: a type's name, or one that starts with `gl_`.
    /// Names that contain `__` are reserved too, but only draw a warning.
    RESERVED_NAME = "reserved-name";
    /// A value does not have the type that its place needs. Desktop GLSL widens `int` to `float` from 120 on, and to
    /// `uint` and `double` from 400 on. GLSL ES converts nothing: write `1.0`, or `float(i)`.
    TYPE_MISMATCH = "type-mismatch";
    /// An operator is not defined for these types. `<` and its kin compare only scalars (`lessThan` compares vectors),
    /// and `%` takes only integers (`mod` takes floats).
    INVALID_OPERANDS = "invalid-operands";
    /// No function of this name takes these arguments. The notes list those that exist.
    NO_MATCHING_OVERLOAD = "no-matching-overload";
    /// Several functions could take these arguments after conversions, and none is the best. Convert them yourself.
    AMBIGUOUS_CALL = "ambiguous-call";
    /// An argument has the right type but is of the wrong kind, such as a local variable given to `atomicAdd`.
    INVALID_ARGUMENT = "invalid-argument";
    /// A constructor or an initialiser list has too few values, too many, or values that it cannot use.
    INVALID_CONSTRUCTOR = "invalid-constructor";
    /// A swizzle takes up to four letters from one of `xyzw`, `rgba` and `stpq`, for components that the vector has.
    INVALID_SWIZZLE = "invalid-swizzle";
    /// The value has no member or method of this name.
    UNKNOWN_MEMBER = "unknown-member";
    /// Only arrays, vectors and matrices can be indexed, and only with an integer. Some arrays, such as those of
    /// samplers in older versions, need a constant index.
    INVALID_INDEX = "invalid-index";
    /// A constant index is negative or past the end.
    INDEX_OUT_OF_RANGE = "index-out-of-range";
    /// A constant expression is needed: one made of literals, `const` variables, constructors and built-in functions.
    /// Uniforms, parameters and calls of your own functions are never constant.
    NOT_CONSTANT = "not-constant";
    /// Something is written that cannot be: a constant, a uniform, an input, or a value that is no variable.
    NOT_ASSIGNABLE = "not-assignable";
    /// A `writeonly` buffer or image is read.
    READ_OF_WRITEONLY = "read-of-writeonly";
    /// An array's size is missing where it is needed, is not a positive integer, or contradicts another declaration.
    INVALID_ARRAY = "invalid-array";
    /// The type cannot be used here. Samplers, for one, can only be uniforms and `in` parameters.
    INVALID_TYPE = "invalid-type";
    /// A qualifier is repeated, contradicts another, or does not apply to this declaration.
    INVALID_QUALIFIER = "invalid-qualifier";
    /// Before GLSL 420 and ES 310, qualifiers have a fixed order: `precise`, `invariant`, interpolation, `layout`,
    /// `centroid`, storage, precision.
    QUALIFIER_ORDER = "qualifier-order";
    /// A layout qualifier is unknown, has a value that is out of range, or does not apply to this declaration.
    INVALID_LAYOUT = "invalid-layout";
    /// In GLSL ES, `float` has no default precision in fragment shaders, and most sampler types have none anywhere.
    /// Add a line such as `precision highp float;` at the top.
    MISSING_PRECISION = "missing-precision";
    /// Integers and doubles cannot be interpolated, so a fragment input that holds one must be `flat`.
    MISSING_FLAT = "missing-flat";
    /// A variable needs an initialiser and has none, or cannot have one.
    INVALID_INITIALIZER = "invalid-initializer";
    /// A built-in variable or block is redeclared in a way that GLSL does not allow, or after it was used.
    INVALID_REDECLARATION = "invalid-redeclaration";
    /// A function's declaration breaks a rule, or disagrees with an earlier declaration of the same function.
    INVALID_FUNCTION = "invalid-function";
    /// The statement cannot stand here, as with `break` outside a loop or a switch.
    MISPLACED_STATEMENT = "misplaced-statement";
    /// A switch must start with a label, have a statement after its last, and not repeat one.
    INVALID_SWITCH = "invalid-switch";
    /// A function that returns a value has no `return` statement, or one without a value.
    MISSING_RETURN = "missing-return";
    /// An integer literal does not fit in its type.
    LITERAL_RANGE = "literal-range";
    /// A function calls itself, directly or through others. GLSL has no call stack: use a loop.
    RECURSION = "recursion";
    /// A shader writes outputs that exclude each other, such as `gl_FragColor` and its own `out` variable.
    CONFLICTING_OUTPUTS = "conflicting-outputs";
    /// WebGL forbids this, though OpenGL ES allows it. WebGL 1 runs only `for` loops that count between constants.
    WEBGL_RESTRICTION = "webgl-restriction";
    /// A type, a location, a binding or the use of a resource is past one of glisk's limits. The message gives it.
    /// As a warning, it says that a block or `shared` memory is past the least that the version guarantees.
    RESOURCE_LIMIT = "resource-limit";
    /// A stage has no `void main()`.
    MISSING_MAIN = "missing-main";
    /// A function is called, but no shader of the stage gives it a body.
    UNDEFINED_FUNCTION = "undefined-function";
    /// These shaders cannot form one program: a stage is missing or cannot be combined, or the versions differ.
    INVALID_PROGRAM = "invalid-program";
    /// A stage lacks a layout declaration that it needs, such as `layout(local_size_x = 64) in;`.
    MISSING_LAYOUT = "missing-layout";
    /// Two shaders of one program declare the same thing differently. The message shows both declarations.
    LINK_MISMATCH = "link-mismatch";
    /// A stage reads an input that the stage before it does not declare or never writes, or writes an output that the
    /// next has no input for. The cause is often a misspelling. Use one name on both sides, or `location`s.
    UNMATCHED_VARYING = "unmatched-varying";
    /// Two variables claim the same location, component or offset.
    LOCATION_OVERLAP = "location-overlap";
}
