using System.Diagnostics;
using System.Reflection;

namespace Xamine.Probe.Preview;

/// <summary>Finds the app's classes on the stack of an exception, so that a view can be shown without them.</summary>
internal static class RunningClasses
{
    private const BindingFlags Declared = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance
        | BindingFlags.Static | BindingFlags.DeclaredOnly;

    /// <param name="causes">An exception and those inside it, starting with the outermost.</param>
    /// <param name="element">The class that the framework's elements derive from.</param>
    public static List<RunningClass> Of(IEnumerable<Exception> causes, Type element) =>
    [
        .. causes.Reverse()
            .SelectMany(cause => new StackTrace(cause, fNeedFileInfo: true).GetFrames())
            .Select(AppClassOf)
            .OfType<Type>()
            .Distinct()
            .Select(type => Describe(type, element)),
    ];

    private static Type? AppClassOf(StackFrame frame)
    {
        var type = frame.GetMethod()?.DeclaringType;
        // Lambdas and async methods are in nested classes.
        while (type?.DeclaringType is { } outer)
            type = outer;
        if (type is null || AppAssemblies.Named(type.Assembly.GetName().Name) is null)
            return null;
        return type.Assembly == AppAssemblies.Entry || frame.GetFileName() is not null ? type : null;
    }

    private static RunningClass Describe(Type type, Type element)
    {
        var baseType = Lineage(type).Skip(1).FirstOrDefault(each => each.IsAssignableTo(element) && IsCreatable(each));
        if (baseType is null)
            return new RunningClass { Family = [new ClassFact { Name = NameOf(type) }] };
        var derived = AppAssemblies.Types.Where(other => Lineage(other).Skip(1).Any(each => IsSame(each, type)));
        return new RunningClass
        {
            Family = [.. derived.Prepend(type).Select(each => FactOf(each, baseType))],
            Base = new BaseClass
            {
                Name = baseType.Name,
                ClrNamespace = baseType.Namespace ?? "",
                Assembly = baseType.Assembly.GetName().Name ?? "",
            },
        };
    }

    private static ClassFact FactOf(Type type, Type baseType)
    {
        var members = Lineage(type).TakeWhile(each => each != baseType).SelectMany(each => each.GetMembers(Declared))
            .ToList();
        var added = members.Where(member => member is PropertyInfo or EventInfo).Select(member => member.Name);
        var handlers = members.OfType<MethodInfo>().Where(method => method.GetParameters().Length == 2);
        return new ClassFact
        {
            Name = NameOf(type),
            Members = [.. added.Where(name => baseType.GetMember(name).Length == 0)],
            Handlers = [.. handlers.Select(method => method.Name)],
        };
    }

    private static IEnumerable<Type> Lineage(Type type)
    {
        for (var each = type; each is not null; each = each.BaseType)
            yield return each;
    }

    /// <summary>A generic class is the same whatever its type arguments are.</summary>
    private static bool IsSame(Type one, Type other) => one.HasSameMetadataDefinitionAs(other);

    private static bool IsCreatable(Type type) =>
        type is { IsPublic: true, IsAbstract: false, IsGenericType: false }
        && type.GetConstructor(Type.EmptyTypes) is not null;

    private static string NameOf(Type type) => $"{type.Namespace}.{type.Name.Split('`')[0]}".TrimStart('.');
}
