using System.Reflection;

namespace Xamine.Probe.Preview;

/// <summary>Creates the data context of a preview from the requested type, state and JSON.</summary>
internal sealed class DesignObjects(DesignData wanted, StubFactory stubs, ShowReply reply)
{
    private const BindingFlags Call = BindingFlags.DoNotWrapExceptions;
    private static readonly string[] Factories = ["ForState", "Create"];
    private static readonly Type[] OfText = [typeof(string)];

    /// <param name="own">The view's own design data, if it has any.</param>
    public object? Make(object? own)
    {
        if (wanted is { TypeName: null, State: null, Json: null })
            return own is Type designed ? stubs.Construct(designed, _ => null) : own;
        var name = wanted.TypeName ?? (own is null ? wanted.DeclaredType : null);
        if ((name is null ? own as Type ?? own?.GetType() : AppAssemblies.Require(name)) is not { } type)
        {
            if (wanted.Json is null)
                return null;
            throw new ProbeException(
                ErrorCode.InvalidArgument,
                "the view has no x:DataType or design data, so the data has no type to be read into");
        }

        var data = MadeInState(type);
        reply.IsStateApplied = data is not null;
        var json = wanted.Json is { } text ? new JsonObjects(text, stubs) : null;
        if (data is null && json is not null)
            return PutInState(json.Make(type));
        // The view's own data is not reused, since it may be a static that later previews share.
        data ??= PutInState(stubs.Construct(type, _ => null));
        json?.Fill(data);
        return data;
    }

    private object? MadeInState(Type type)
    {
        if (wanted.State is null)
            return null;
        var factory = Factories.Select(name => type.GetMethod(name, OfText))
            .FirstOrDefault(method => method is not null && method.ReturnType != typeof(void));
        if (factory is null)
            return type.GetConstructor(OfText)?.Invoke(Call, null, [wanted.State], null);
        var owner = factory.IsStatic ? null : stubs.Construct(type, _ => null);
        return factory.Invoke(owner, Call, null, [wanted.State], null);
    }

    private object PutInState(object data)
    {
        var apply = data.GetType().GetMethod("set_StateVariant", OfText)
            ?? data.GetType().GetMethod("ApplyState", OfText);
        if (wanted.State is not null && apply is not null)
        {
            apply.Invoke(data, Call, null, [wanted.State], null);
            reply.IsStateApplied = true;
        }

        return data;
    }
}
