using Xamine.Probe.Elements;
using Xamine.Probe.Values;

namespace Xamine.Probe.Preview;

/// <summary>Checks binding paths against declared types, so it needs no data and covers hidden templates.</summary>
internal static class TypedPaths
{
    public static List<PathFault> Check(List<TypedPath> paths) => [.. paths.Select(Check).OfType<PathFault>()];

    private static PathFault? Check(TypedPath path, int index)
    {
        var type = AppAssemblies.Find(path.TypeName);
        foreach (var step in MemberPath.StepsOf(path.Path))
        {
            if (type is null || type == typeof(object))
                break;
            var properties = type.GetInterfaces().Prepend(type).SelectMany(MemberPath.ReadableProperties);
            if (properties.FirstOrDefault(property => property.Name == step) is { } found)
            {
                type = found.PropertyType;
                continue;
            }
            // Avalonia binds a command to a method too.
            if (type.GetMember(step).Length > 0)
                return null;
            return new PathFault
            {
                Index = (uint)index,
                Member = step,
                OwnerType = TypeNames.Display(type),
                OwnerMembers = MemberPath.MemberNames(type),
            };
        }

        return null;
    }
}
