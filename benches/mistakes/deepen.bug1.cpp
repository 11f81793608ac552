#include <cstdio>
#include <vector>
#include <algorithm>
#include "robot.h"
using namespace std;
typedef long long ll;
typedef pair<int,int> pii;
typedef vector<int> vi;
#define rep(i,a,b) for(int i=(a);i<(b);i++)
#define all(x) (x).begin(),(x).end()
#define pb push_back
#define fi first
#define se second
const int MOD=1e9+7;
const ll INF=1e18;

// 2..5 idle, points to parent
// 6..9 on the dfs stack, points to the child being visited
#define UP(d) (2+(d))
#define DN(d) (6+(d))
#define OPP(d) (((d)+2)%4)
#define RET(z,d) return pii(z,d)
int a[4];

pii f(int c){
	bool st=a[0]==-2&&a[3]==-2,en=a[1]==-2&&a[2]==-2;
	int par=-1,kid=-1;
	rep(d,0,4){
		if(a[d]==DN(OPP(d)))par=d;
		if(a[d]==UP(OPP(d)))kid=d;
	}
	if(c==0){
		if(st)RET(UP(0),4);
		if(en)RET(1,par);
		RET(UP(par),par);
	}
	int from=0;
	if(c>=6){
		if(a[c-6]==1)RET(1,st?5:par);
		from=c-6+1;
	}
	else if(!st&&par<0){
		if(kid>=0)RET(c,kid);
		RET(0,c-2);
	}
	rep(d,from,4)if(a[d]==0||a[d]==UP(OPP(d)))RET(DN(d),d);
	if(st)RET(UP(0),4);
	RET(UP(par),par);
}

void program_pulibot(){
	rep(c,0,10)if(c!=1)rep(w,-2,10)rep(s,-2,10)rep(e,-2,10)rep(n,-2,10){
		a[0]=w,a[1]=s,a[2]=e,a[3]=n;
		pii r=f(c);
		if(r.se>=0)set_instruction({c,w,s,e,n},r.fi,"WSENHT"[r.se]);
	}
}
