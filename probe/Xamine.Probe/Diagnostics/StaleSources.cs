using System.Reflection;
using Xamine.Probe.Elements;
using Xamine.Probe.Values;

namespace Xamine.Probe.Diagnostics;

/// <summary>Finds the bound members and commands that have changed without saying so.</summary>
public static class StaleSources
{
    /// <summary>Only getters that are known to be pure are run, so a member with any other is passed over.</summary>
    internal static ProblemFact? Examine(BoundMember member, Secrets secrets)
    {
        if (member is not { Root: { } owner, WasLastRead: { } wasLastRead } || secrets.IsSecret(member.Path))
            return null;
        object? value = owner;
        MethodInfo? getter = null;
        try
        {
            foreach (var step in member.Steps)
            {
                if (value is null)
                    return null;
                owner = value;
                getter = MemberPath.Find(owner.GetType(), step)?.GetMethod;
                if (!PureMethods.IsPure(getter) || secrets.IsGuarded(owner, step))
                    return null;
                value = getter?.Invoke(owner, null);
            }
            if (!(ValueComparison.IsPlain(value) || PureMethods.ReturnsField(getter)) || wasLastRead(value))
                return null;
        }
        catch (Exception)
        {
            // A getter that throws is reported as a failed binding.
            return null;
        }
        return new ProblemFact
        {
            Kind = ProblemKind.StaleSource,
            Property = member.Property,
            Path = member.Path,
            Member = getter?.Name.Replace("get_", ""),
            OwnerType = TypeNames.Display(owner.GetType()),
            Message = value is null ? "null" : ValueText.Describe(value),
        };
    }

    /// <summary>Compares a command's answer now with the one that its control last got.</summary>
    public static ProblemFact? Examine(Type command, bool lastAnswer, Func<bool> canExecute)
    {
        try
        {
            if (canExecute() == lastAnswer)
                return null;
        }
        catch (Exception)
        {
            // The framework would get the same exception, and the app would see it there.
            return null;
        }
        return new ProblemFact
        {
            Kind = lastAnswer ? ProblemKind.StaleEnabled : ProblemKind.StaleDisabled,
            Property = "Command",
            OwnerType = TypeNames.Display(command),
        };
    }
}
