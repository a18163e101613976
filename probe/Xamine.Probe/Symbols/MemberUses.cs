using System.Reflection;
using System.Reflection.Emit;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;

namespace Xamine.Probe.Symbols;

/// <summary>Reads which members the code of an assembly names, in the order of its instructions.</summary>
internal static class MemberUses
{
    private static readonly Dictionary<short, OpCode> Instructions = typeof(OpCodes)
        .GetFields(BindingFlags.Public | BindingFlags.Static)
        .Select(field => (OpCode)field.GetValue(null)!)
        .ToDictionary(code => code.Value);

    /// <summary>Lists each method's token with its uses.</summary>
    public static IEnumerable<(int Token, List<Use> Uses)> In(AssemblyImage file) =>
        from handle in file.Image.GetMetadataReader().MethodDefinitions
        let token = MetadataTokens.GetToken(handle)
        select (token, In(file, token));

    /// <summary>A method that a reload has added is not in the file, and has none.</summary>
    public static List<Use> In(AssemblyImage file, int token)
    {
        var (metadata, handle) = (file.Image.GetMetadataReader(), MetadataTokens.MethodDefinitionHandle(token));
        return !handle.IsNil && MetadataTokens.GetRowNumber(handle) <= metadata.MethodDefinitions.Count
            && metadata.GetMethodDefinition(handle).RelativeVirtualAddress is not 0 and var address
            ? Read(metadata, file.Image.GetMethodBody(address))
            : [];
    }

    private static List<Use> Read(MetadataReader metadata, MethodBodyBlock body)
    {
        var uses = new List<Use>();
        var code = body.GetILReader();
        while (code.RemainingBytes > 0)
        {
            var (offset, first) = (code.Offset, code.ReadByte());
            if (!Instructions.TryGetValue(first == 0xFE ? (short)(0xFE00 | code.ReadByte()) : first, out var op))
                break;
            if (op.OperandType is OperandType.InlineField or OperandType.InlineMethod)
            {
                var (type, name) = NameOf(metadata, MetadataTokens.EntityHandle(code.ReadInt32()));
                uses.Add(new Use(offset, op, type, name));
                continue;
            }
            var skipped = op.OperandType switch
            {
                OperandType.InlineNone => 0,
                OperandType.ShortInlineBrTarget or OperandType.ShortInlineI or OperandType.ShortInlineVar => 1,
                OperandType.InlineVar => 2,
                OperandType.InlineI8 or OperandType.InlineR => 8,
                OperandType.InlineSwitch => 4 * code.ReadInt32(),
                _ => 4,
            };
            code.Offset += skipped;
        }
        return uses;
    }

    private static (string Type, string Name) NameOf(MetadataReader metadata, EntityHandle member)
    {
        switch (member.Kind)
        {
            case HandleKind.MethodSpecification:
                return NameOf(metadata, metadata.GetMethodSpecification((MethodSpecificationHandle)member).Method);
            case HandleKind.MethodDefinition:
                var method = metadata.GetMethodDefinition((MethodDefinitionHandle)member);
                return (TypeName(metadata, method.GetDeclaringType()), metadata.GetString(method.Name));
            case HandleKind.FieldDefinition:
                var field = metadata.GetFieldDefinition((FieldDefinitionHandle)member);
                return (TypeName(metadata, field.GetDeclaringType()), metadata.GetString(field.Name));
            default:
                var reference = metadata.GetMemberReference((MemberReferenceHandle)member);
                return (TypeName(metadata, reference.Parent), metadata.GetString(reference.Name));
        }
    }

    /// <summary>A nested class has the names of those around it, since the compiler repeats its own names.</summary>
    private static string TypeName(MetadataReader metadata, EntityHandle type)
    {
        switch (type.IsNil ? default : type.Kind)
        {
            case HandleKind.TypeDefinition:
                var definition = metadata.GetTypeDefinition((TypeDefinitionHandle)type);
                return $"{TypeName(metadata, definition.GetDeclaringType())}+{metadata.GetString(definition.Name)}";
            case HandleKind.TypeReference:
                var reference = metadata.GetTypeReference((TypeReferenceHandle)type);
                return $"{TypeName(metadata, reference.ResolutionScope)}+{metadata.GetString(reference.Name)}";
            case HandleKind.TypeSpecification:
                var signature = metadata.GetBlobReader(
                    metadata.GetTypeSpecification((TypeSpecificationHandle)type).Signature);
                return signature.ReadSignatureTypeCode() == SignatureTypeCode.GenericTypeInstance
                    && signature.ReadSignatureTypeCode() == SignatureTypeCode.TypeHandle
                    ? TypeName(metadata, signature.ReadTypeHandle())
                    : "";
            default:
                return "";
        }
    }

    /// <summary>An instruction that names a field or a method.</summary>
    internal readonly record struct Use(int Offset, OpCode Code, string Type, string Name)
    {
        public bool Names(Type? type, string name) => Name == name && Type == NameOf(type);

        private static string NameOf(Type? type) => type is null ? "" : $"{NameOf(type.DeclaringType)}+{type.Name}";
    }
}
