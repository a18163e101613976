using System.Xaml;
using Xamine.Probe.Reload;

namespace Xamine.Probe.Wpf.Preview;

/// <summary>
/// Binds event handlers as C# would. WPF's own reader needs an instance method of the exact signature.
/// </summary>
internal sealed class HandlerReader(XamlReader inner, object? root) : XamlReader, IXamlLineInfo
{
    private XamlMember? _member;

    public override XamlNodeType NodeType => inner.NodeType;

    public override bool IsEof => inner.IsEof;

    public override NamespaceDeclaration Namespace => inner.Namespace;

    public override XamlType Type => inner.Type;

    public override XamlMember Member => inner.Member;

    public override XamlSchemaContext SchemaContext => inner.SchemaContext;

    public override object Value =>
        _member is { IsEvent: true, Type.UnderlyingType: { } handlerType }
        && inner.Value is string name && root is not null
            ? ClrMember.BindHandler(root, name.Trim(), handlerType) ?? inner.Value
            : inner.Value;

    public bool HasLineInfo => true;

    public int LineNumber => ((IXamlLineInfo)inner).LineNumber;

    public int LinePosition => ((IXamlLineInfo)inner).LinePosition;

    public override bool Read()
    {
        _member = inner.NodeType == XamlNodeType.StartMember ? inner.Member : null;
        return inner.Read();
    }
}
