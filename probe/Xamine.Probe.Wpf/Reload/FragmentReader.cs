using System.Xaml;
using System.Xaml.Schema;

namespace Xamine.Probe.Wpf.Reload;

/// <summary>
/// Reads a fragment as if it were nested in its live ancestors. WPF then finds static resources, names and handlers
/// as it does in the whole document.
/// </summary>
internal sealed class FragmentReader : XamlReader, IXamlLineInfo
{
    private readonly Queue<XamlNode> _nodes = new();
    private XamlNode _current;

    /// <param name="fragment">The fragment, whose root stands for the last object of the path.</param>
    /// <param name="path">The objects from the view's root down.</param>
    public FragmentReader(XamlXmlReader fragment, IReadOnlyList<object> path)
    {
        SchemaContext = fragment.SchemaContext;
        // The first nodes have no line, or WPF would take it for the view's own.
        while (fragment.Read() && fragment.NodeType == XamlNodeType.NamespaceDeclaration)
            _nodes.Enqueue(new XamlNode(XamlNodeType.NamespaceDeclaration, fragment.Namespace));
        _nodes.Enqueue(new XamlNode(XamlNodeType.StartObject, SchemaContext.GetXamlType(path[0].GetType())));
        _nodes.Enqueue(new XamlNode(XamlNodeType.StartMember, XamlLanguage.Base));
        var members = ReadMembers(fragment, out var address);
        _nodes.Enqueue(new XamlNode(XamlNodeType.Value, address));
        _nodes.Enqueue(new XamlNode(XamlNodeType.EndMember));
        foreach (var live in path.Skip(1))
        {
            _nodes.Enqueue(new XamlNode(XamlNodeType.StartMember, new LiveMember(live, SchemaContext)));
            _nodes.Enqueue(new XamlNode(XamlNodeType.GetObject));
        }
        members.ForEach(_nodes.Enqueue);
        foreach (var _ in path.Skip(1))
        {
            _nodes.Enqueue(new XamlNode(XamlNodeType.EndMember));
            _nodes.Enqueue(new XamlNode(XamlNodeType.EndObject));
        }
    }

    public override XamlSchemaContext SchemaContext { get; }

    public override XamlNodeType NodeType => _current.Kind;

    public override bool IsEof => _nodes.Count == 0 && NodeType == XamlNodeType.None;

    public override NamespaceDeclaration? Namespace => _current.Data as NamespaceDeclaration;

    public override XamlType? Type => _current.Data as XamlType;

    public override XamlMember? Member => _current.Data as XamlMember;

    public override object? Value => NodeType == XamlNodeType.Value ? _current.Data : null;

    public bool HasLineInfo => true;

    public int LineNumber => _current.Line;

    public int LinePosition => _current.Column;

    public override bool Read() => _nodes.TryDequeue(out _current);

    /// <summary>Reads the rest of the root, with its end. Only a root may have the base address.</summary>
    private static List<XamlNode> ReadMembers(XamlXmlReader reader, out object? address)
    {
        var nodes = new List<XamlNode>();
        while (reader.Read())
        {
            var data = reader.NodeType switch
            {
                XamlNodeType.NamespaceDeclaration => reader.Namespace,
                XamlNodeType.StartObject => reader.Type,
                XamlNodeType.StartMember => reader.Member,
                _ => reader.Value,
            };
            nodes.Add(new XamlNode(reader.NodeType, data, reader.LineNumber, reader.LinePosition));
        }
        var index = nodes.FindIndex(node => XamlLanguage.Base.Equals(node.Data as XamlMember));
        address = nodes[index + 1].Data;
        nodes.RemoveRange(index, 3);
        return nodes;
    }

    private readonly record struct XamlNode(XamlNodeType Kind, object? Data = null, int Line = 0, int Column = 0);

    /// <summary>A property of any object, whose value is one live object.</summary>
    private sealed class LiveMember(object live, XamlSchemaContext schema)
        : XamlMember("Live", XamlLanguage.Object, false)
    {
        protected override bool LookupIsUnknown() => false;

        protected override bool LookupIsReadOnly() => true;

        protected override XamlType LookupType() => schema.GetXamlType(live.GetType());

        protected override XamlMemberInvoker LookupInvoker() => new LiveInvoker(live);
    }

    private sealed class LiveInvoker(object live) : XamlMemberInvoker
    {
        public override object GetValue(object instance) => live;
    }
}
