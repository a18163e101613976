using System.Collections.Concurrent;
using System.Reflection;
using System.Reflection.Emit;

namespace Xamine.Probe.Values;

/// <summary>
/// Tells from a method's IL that it only computes a result, so that running it can neither change nor block the app.
/// A method that is not understood counts as impure.
/// </summary>
public static class PureMethods
{
    private const int MaxDepth = 6;
    private const int TwoBytePrefix = 0xFE;
    private static readonly ConcurrentDictionary<MethodBase, bool> Known = new();

    private static readonly Dictionary<short, OpCode> OpCodesByValue = typeof(OpCodes).GetFields()
        .Select(field => field.GetValue(null))
        .OfType<OpCode>()
        .ToDictionary(code => code.Value);

    private static readonly string[] Writes =
        ["stfld", "stsfld", "stind", "stobj", "cpobj", "cpblk", "initblk", "calli", "throw"];

    private static readonly string[] PureTypes =
    [
        "String", "Decimal", "Math", "Nullable`1", "TimeSpan", "Enum", "Enumerable", "Func`2",
        "DefaultInterpolatedStringHandler", "CultureInfo",
    ];

    private static readonly string[] PureCollectionMembers = ["get_Count", "get_Item", "Contains", "ContainsKey"];

    public static bool IsPure(MethodBase? method) => method is not null && IsPure(method, MaxDepth);

    /// <summary>Whether the getter only returns a field, so that it gives the same object each time.</summary>
    public static bool ReturnsField(MethodBase? getter) =>
        IsPure(getter)
        && getter?.GetMethodBody()?.GetILAsByteArray() is { Length: 7 } body
        && body[1] == OpCodes.Ldfld.Value;

    /// <summary>Lists the classes whose constructors the method calls.</summary>
    public static IEnumerable<Type> TypesCreatedBy(MethodBase method)
    {
        var body = method.GetMethodBody()?.GetILAsByteArray() ?? [];
        return Instructions(body)
            .Where(instruction => instruction.Value == OpCodes.Newobj)
            .Select(instruction => MemberAt(method, body, instruction.Key)?.DeclaringType)
            .OfType<Type>();
    }

    /// <summary>An update may have changed any method.</summary>
    internal static void Forget() => Known.Clear();

    private static bool IsPure(MethodBase method, int depth)
    {
        if (Known.TryGetValue(method, out var isPure))
            return isPure;
        try
        {
            isPure = IsLibrary(method) ? IsPureInLibrary(method) : depth > 0 && HasPureBody(method, depth);
            // A method that was met deep down may only have run out of depth.
            if (isPure || depth == MaxDepth)
                Known[method] = isPure;
            return isPure;
        }
        catch (Exception)
        {
            // A token may name an assembly that cannot be loaded.
            return Known[method] = false;
        }
    }

    private static bool IsLibrary(MethodBase method) =>
        method.DeclaringType?.Namespace?.Split('.')[0] == nameof(System);

    private static bool IsPureInLibrary(MethodBase method) =>
        method.DeclaringType is { } type
        && (type.IsPrimitive
            || (PureTypes.Contains(type.Name) && method.Name is not ("Invoke" or "Range" or "Repeat"))
            || (type == typeof(DateTime) && !method.IsStatic)
            || (type.Namespace!.StartsWith("System.Collections", StringComparison.Ordinal)
                && PureCollectionMembers.Contains(method.Name)));

    private static bool HasPureBody(MethodBase method, int depth) =>
        method.GetMethodBody()?.GetILAsByteArray() is { } body
        && Instructions(body).All(each => IsPureInstruction(method, each.Value, body, each.Key, depth));

    /// <summary>Lists each instruction under the position of its operand.</summary>
    private static IEnumerable<KeyValuePair<int, OpCode>> Instructions(byte[] body)
    {
        for (var at = 0; at < body.Length;)
        {
            var code = OpCodesByValue[body[at] == TwoBytePrefix ? (short)((body[at] << 8) | body[at + 1]) : body[at]];
            at += code.Size;
            yield return new(at, code);
            at += OperandSize(code, body, at);
        }
    }

    private static MemberInfo? MemberAt(MethodBase method, byte[] body, int operand) => method.Module.ResolveMember(
        BitConverter.ToInt32(body, operand), method.DeclaringType?.GetGenericArguments(), null);

    private static bool IsPureInstruction(MethodBase method, OpCode code, byte[] body, int operand, int depth)
    {
        MemberInfo? Member() => MemberAt(method, body, operand);
        var writes = Writes.Contains(code.Name?.Split('.')[0]);
        return code.OperandType switch
        {
            // A backward jump is a loop, which may never end.
            OperandType.ShortInlineBrTarget => (sbyte)body[operand] >= 0,
            OperandType.InlineBrTarget => BitConverter.ToInt32(body, operand) >= 0,
            // The compiler keeps a lambda in a static field of a class of its own.
            OperandType.InlineField when writes => Member()?.DeclaringType?.Name == "<>c",
            OperandType.InlineField => Member() is FieldInfo field && !IsSequence(field.FieldType),
            OperandType.InlineMethod => Member() is MethodBase called
                && (IsLibrary(called) || !called.IsVirtual || called.IsFinal)
                && IsPure(called, depth - 1),
            _ => !writes && (code.Name?.StartsWith("stelem", StringComparison.Ordinal) != true || MakesArray(body)),
        };
    }

    // Joining strings fills a new array of arguments.
    private static bool MakesArray(byte[] body) => body.Contains((byte)OpCodes.Newarr.Value);

    // A bare sequence may be endless, or a query.
    private static bool IsSequence(Type type) =>
        type.Name is "IEnumerable`1" or "IQueryable`1" or "IEnumerable" or "DbSet`1";

    private static int OperandSize(OpCode code, byte[] body, int operand) => code.OperandType switch
    {
        OperandType.InlineNone => 0,
        OperandType.ShortInlineBrTarget or OperandType.ShortInlineI or OperandType.ShortInlineVar => 1,
        OperandType.InlineVar => 2,
        OperandType.InlineI8 or OperandType.InlineR => 8,
        OperandType.InlineSwitch => 4 + (4 * BitConverter.ToInt32(body, operand)),
        _ => 4,
    };
}
